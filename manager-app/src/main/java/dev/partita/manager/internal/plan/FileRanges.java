package dev.partita.manager.internal.plan;

import dev.partita.internal.model.Plan;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.reader.StepReader;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.plan.RangeTable.Range;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.partitioners.FileProgress;
import dev.partita.partitioners.FileRangePartitioner;
import dev.partita.partitioners.FileRangePartitioner.Moved;
import java.util.List;
import java.util.Optional;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** What a restart does with a plan that a {@link FileRangePartitioner} has made. */
record FileRanges(RangeTable table, StepDefinition step, Plan plan) {

    /** Throws if a new plan would have the committed records read again, although nobody has asked for that. */
    void requireMayReplan() {
        long committed = partitioner()
                .filter(FileRangePartitioner::ignoresProgress)
                .map(any -> FileProgress.of(checkpointsOf(table.of(plan, Integer.MAX_VALUE)))
                        .records())
                .orElse(0L);
        if (committed > 0) {
            throw new IllegalStateException(
                    "Step '%s' replans on a restart, and so would read again the %d records that it has committed. Take replanOnRestart off it, or give its partitioner after(...) with the progress to leave out, which may be empty."
                            .formatted(step.name(), committed));
        }
    }

    /**
     * Lets the unfinished partitions go on in a file that has been sent again. The plan stays, and with it the counts, rejects
     * and files of its partitions.
     *
     * @param beforeMove runs once the new file has passed its checks, and may refuse it
     */
    void moveToResentFile(OwnedRun run, Runnable beforeMove) {
        FileRangePartitioner partitioner = partitioner().orElse(null);
        if (partitioner == null) {
            return;
        }
        List<Range> all = table.of(plan, Integer.MAX_VALUE);
        List<Range> completed = all.stream().filter(Range::completed).toList();
        List<Range> unfinished =
                all.stream().filter(range -> !range.completed()).toList();
        // Such a one has committed records that its checkpoint has no digest of. Its reader refuses another file.
        if (checkpointsOf(unfinished).stream().anyMatch(StepReader::isBehindIn)) {
            return;
        }
        List<Moved> moved = partitioner.moveToResentFile(checkpointsOf(completed), checkpointsOf(unfinished));
        if (!moved.isEmpty()) {
            beforeMove.run();
            if (!table.move(run.token(), unfinished, moved)) {
                throw run.ownershipLost();
            }
        }
    }

    /** Any other partitioner is not called on a restart, so a scoped one must not be created. */
    private Optional<FileRangePartitioner> partitioner() {
        Object partitioner = step.partitioner();
        if (partitioner instanceof Advised) {
            partitioner = FileProgress.of(checkpointsOf(table.of(plan, 1))).hasRanges()
                    ? JobStructure.withoutProxies(partitioner)
                    : null;
        }
        return partitioner instanceof FileRangePartitioner ranges ? Optional.of(ranges) : Optional.empty();
    }

    private static List<ExecutionContext> checkpointsOf(List<Range> ranges) {
        return ranges.stream().map(Range::checkpoint).toList();
    }
}
