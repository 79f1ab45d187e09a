package dev.partita.internal.merge;

import dev.partita.internal.model.PartitionState;
import dev.partita.internal.springbatch.file.OutputFile;
import dev.partita.internal.springbatch.file.PublishedFileTable;
import dev.partita.internal.springbatch.file.PublishedFileTable.ClosedPlan;
import dev.partita.internal.springbatch.file.PublishedFileTable.PartitionFiles;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.Consumer;

/** Chooses the files to merge. It asks the ledger and lists no folder, so a file of another run or attempt is never among them. */
final class PlanFiles {

    private static final int PAGE = 500;

    private final PublishedFileTable table;
    private final Merge.Source source;
    private final PathMatcher names;
    private final long plan;

    PlanFiles(PublishedFileTable table, long run, Merge.Source source) {
        this.table = table;
        this.source = source;
        this.names =
                source.glob() == null ? name -> true : FileSystems.getDefault().getPathMatcher("glob:" + source.glob());
        ClosedPlan closed = table.closedPlanOf(run, source.step())
                .orElseThrow(() -> new IllegalStateException(
                        "No partitioned step '%s' has ended in this run. Give filesOf(...) the name of one that comes before the merge, and not that of its worker step."
                                .formatted(source.step())));
        if (closed.replans()) {
            throw new IllegalStateException(
                    "Step '%s' has planned anew on a restart, so its files may lack what it had committed before. Abandon the run and launch it again, or take replanOnRestart off a step whose files are merged."
                            .formatted(source.step()));
        }
        this.plan = closed.id();
    }

    /** Passes on each file in order, and returns how many failed partitions it has left out. */
    long forEach(Consumer<OutputFile> action) {
        long failed = 0;
        boolean anyFile = false;
        boolean anyMatch = false;
        for (List<PartitionFiles> page = table.partitionsOf(plan, 0, PAGE);
                !page.isEmpty();
                page = table.partitionsOf(plan, page.get(page.size() - 1).planned(), PAGE)) {
            for (PartitionFiles partition : page) {
                if (partition.state() == PartitionState.FAILED && source.leavesOutFailed()) {
                    failed++;
                    continue;
                }
                List<OutputFile> files = filesOf(partition);
                anyFile |= partition.files().stream().anyMatch(file -> !file.isNone());
                anyMatch |= !files.isEmpty();
                files.stream().filter(file -> !file.isNone()).forEach(action);
            }
        }
        if (anyFile && !anyMatch) {
            throw new IllegalStateException(
                    "Step '%s' has written files, but none has a name that matches '%s'. Mend the pattern, and restart."
                            .formatted(source.step(), source.glob()));
        }
        return failed;
    }

    private List<OutputFile> filesOf(PartitionFiles partition) {
        String subject = "Partition '%s' of step '%s'".formatted(partition.name(), source.step());
        if (partition.state() != PartitionState.COMPLETED) {
            throw new IllegalStateException(
                    "%s is %s, so the merged file would lack its lines. Rerun it, or let the merge leaveOutFailedPartitions()."
                            .formatted(subject, partition.state()));
        }
        if (partition.files().isEmpty() && partition.writeCount() > 0) {
            throw new IllegalStateException(
                    "%s has written %d items, but no file that Partita knows of. Let each partition open one of Spring Batch's file writers, or PartitionAttempt.outputFile."
                            .formatted(subject, partition.writeCount()));
        }
        List<OutputFile> files = partition.files().stream()
                .filter(file -> names.matches(file.path().getFileName()))
                .toList();
        for (OutputFile file : partition.appendedTo()) {
            if (!file.isNone() && files.contains(file)) {
                throw new IllegalStateException(
                        "%s has appended to %s, which had lines from before. Move that file away and redo the partition, and give each run files of its own."
                                .formatted(subject, file.path()));
            }
        }
        List<?> outputs = files.stream().map(OutputFile::output).distinct().toList();
        if (source.glob() == null && outputs.size() > 1) {
            throw new IllegalStateException(
                    "%s has several outputs, such as %s and %s. Say with matching(...) which to merge, and restart."
                            .formatted(subject, outputs.get(0), outputs.get(1)));
        }
        return files;
    }
}
