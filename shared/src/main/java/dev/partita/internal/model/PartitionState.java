package dev.partita.internal.model;

/** Where a partition is. {@link Verdict} decides what follows {@link #RUNNING}. */
public enum PartitionState {

    /** Planned, and not yet dispatched. */
    WAITING,

    /** Dispatched: a worker may claim it. */
    QUEUED,

    RUNNING,

    /** Back from a worker, to be dispatched again when it is due, ahead of those that wait. */
    RETURNED,

    COMPLETED,
    FAILED,
    STOPPED;

    /** Returns the status that users see, to whom it does not matter where a partition waits. */
    public PartitionState shown() {
        return this == QUEUED || this == RETURNED ? WAITING : this;
    }
}
