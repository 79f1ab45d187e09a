package dev.partita.internal.model;

/** The state of a partition. {@link PartitionRetryDecision} decides what follows {@link #RUNNING}. */
public enum PartitionState {

    /** Planned, and not yet dispatched. */
    WAITING,

    /** Dispatched: a worker may claim it. */
    QUEUED,

    RUNNING,

    /**
     * Taken back from a worker or a queue. Once its delay has passed it is dispatched again, before any that are
     * WAITING.
     */
    RETURNED,

    COMPLETED,
    FAILED,
    STOPPED;

    /** Returns the status that users see: QUEUED and RETURNED are shown as WAITING. */
    public PartitionState shown() {
        return this == QUEUED || this == RETURNED ? WAITING : this;
    }
}
