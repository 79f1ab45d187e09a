package dev.partita.internal.springbatch.step;

import java.util.List;

/**
 * One execution's view of the loop in which its step commits one transaction after another. Spring Batch has two such
 * loops: that of a {@code TaskletStep}, which also runs the deprecated chunk builder's steps, and that of a
 * {@code ChunkOrientedStep}.
 */
interface ChunkLoop {

    /** Tells a chunk step, of either builder, from a step with a tasklet of the application's. */
    boolean readsItems();

    /** Returns the items that have been read, and that the step is still to write one by one after a failed write. */
    List<?> unwrittenItems();

    /** Returns the key under which Spring Batch notes how many reads to pass over when it resumes such a scan. */
    String scanOffsetKey();

    /** Makes the item that is being read the last of its chunk. */
    void endChunk();

    /** @param finished whether the step has committed its last transaction, so that this one is to do no work */
    void beginChunk(boolean finished);

    /** Called once before each commit. Tells whether that transaction is the step's last. */
    boolean prepareCommit();
}
