package dev.partita;

/** How a step's partitions are dealt to workers. Under each, a dead worker's share moves to the others. */
public enum Distribution {

    /** Whoever has a free slot takes the next partition. */
    LEAST_LOADED,

    /** Each live worker gets an equal number of partitions, however long they take. */
    ROUND_ROBIN
}
