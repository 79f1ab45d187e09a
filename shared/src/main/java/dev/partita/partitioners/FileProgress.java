package dev.partita.partitioners;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Which records of a file a run has committed. With it, a restart can go on in a file that an operator has mended: see
 * {@link FileRangePartitioner#after}.
 */
public final class FileProgress {

    static final FileProgress NONE = new FileProgress(List.of());

    private final List<CommittedRecords> ranges;

    private FileProgress(List<CommittedRecords> ranges) {
        this.ranges = ranges;
    }

    /** @param checkpoints the stored contexts of the worker step's executions in the run, in any order; others are ignored */
    public static FileProgress of(Collection<ExecutionContext> checkpoints) {
        return new FileProgress(checkpoints.stream()
                .filter(FileRange::isIn)
                .map(CommittedRecords::of)
                .toList());
    }

    /** Reads the progress of a partitioned step, over all executions of its run. */
    static FileProgress of(JobRepository repository, StepExecution step) {
        // A range whose step is not known counts too: to leave it out might read its records twice.
        List<String> names = List.of(step.getStepName(), "");
        return of(repository.getJobExecutions(step.getJobExecution().getJobInstance()).stream()
                .flatMap(job -> job.getStepExecutions().stream())
                .map(StepExecution::getExecutionContext)
                .filter(context -> FileRange.isIn(context)
                        && names.contains(FileRange.Source.from(context).step()))
                .toList());
    }

    /** Returns how many records have been committed. */
    public long records() {
        return committed().stream().mapToLong(CommittedRecords::count).sum();
    }

    /**
     * Tells whether some range has been begun, and all that have are still as they were planned.
     *
     * @hidden For Partita's own modules.
     */
    public boolean fits(Path path) {
        try (SteadyFile file = new SteadyFile(path)) {
            for (FileRange range :
                    ranges.stream().map(CommittedRecords::range).distinct().toList()) {
                if (!range.isUnchangedIn(file)) {
                    return false;
                }
            }
            return !ranges.isEmpty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path, e);
        }
    }

    /** Returns the furthest checkpoint of each range that has any, in the order of the file. */
    Collection<CommittedRecords> committed() {
        Map<Long, CommittedRecords> byStart = new TreeMap<>();
        ranges.stream()
                .filter(range -> range.count() > 0)
                .forEach(range -> byStart.merge(
                        range.range().start().number(),
                        range,
                        (one, other) -> one.count() >= other.count() ? one : other));
        return byStart.values();
    }
}
