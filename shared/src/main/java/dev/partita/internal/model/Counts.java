package dev.partita.internal.model;

import org.springframework.batch.core.step.StepExecution;

/** What a step execution counts, apart from rollbacks: the numbers that commit with a chunk. */
public record Counts(
        long read, long written, long filtered, long commits, long readSkips, long processSkips, long writeSkips) {

    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0);

    public static Counts of(StepExecution step) {
        return new Counts(
                step.getReadCount(),
                step.getWriteCount(),
                step.getFilterCount(),
                step.getCommitCount(),
                step.getReadSkipCount(),
                step.getProcessSkipCount(),
                step.getWriteSkipCount());
    }

    public void applyTo(StepExecution step) {
        step.setReadCount(read);
        step.setWriteCount(written);
        step.setFilterCount(filtered);
        step.setCommitCount(commits);
        step.setReadSkipCount(readSkips);
        step.setProcessSkipCount(processSkips);
        step.setWriteSkipCount(writeSkips);
    }

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read,
                written + other.written,
                filtered + other.filtered,
                commits + other.commits,
                readSkips + other.readSkips,
                processSkips + other.processSkips,
                writeSkips + other.writeSkips);
    }

    public Counts minus(Counts other) {
        return new Counts(
                read - other.read,
                written - other.written,
                filtered - other.filtered,
                commits - other.commits,
                readSkips - other.readSkips,
                processSkips - other.processSkips,
                writeSkips - other.writeSkips);
    }

    public long[] toArray() {
        return new long[] {read, written, filtered, commits, readSkips, processSkips, writeSkips};
    }
}
