package dev.partita.internal.model;

/** How an attempt ended. */
public enum Outcome {
    COMPLETED,

    /** The step threw, or ran out of time. */
    FAILED,

    /** It ended at a checkpoint, because its run, plan or partition was stopped. */
    STOPPED,

    /** It ended at a checkpoint, because its worker is leaving or its partition is to be split. */
    DRAINED,

    /** Its worker died, froze, or lost the database. */
    LOST
}
