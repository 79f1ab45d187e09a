package dev.partita.partitioners;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Which records of a file a run has committed. With it, a restart can go on in a file that an operator has mended: see
 * {@link FileRangePartitioner#after}.
 */
public final class FileProgress {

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

    /** Returns how many records have been committed. */
    public long records() {
        return committed().stream().mapToLong(CommittedRecords::count).sum();
    }

    /**
     * Tells whether any of the checkpoints was that of a range.
     *
     * @hidden For Partita's own modules.
     */
    public boolean hasRanges() {
        return !ranges.isEmpty();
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
