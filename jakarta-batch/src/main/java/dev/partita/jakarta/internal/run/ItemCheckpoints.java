package dev.partita.jakarta.internal.run;

import jakarta.batch.api.chunk.AbstractCheckpointAlgorithm;
import java.time.Duration;

/** The standard checkpoint policy: after so many items, or so much time. */
final class ItemCheckpoints extends AbstractCheckpointAlgorithm {
    private final int itemCount;
    private final Duration timeLimit;
    private int items;
    private long start;

    /** @param timeLimit zero for none */
    ItemCheckpoints(int itemCount, Duration timeLimit) {
        this.itemCount = itemCount;
        this.timeLimit = timeLimit;
    }

    @Override
    public void beginCheckpoint() {
        items = 0;
        start = System.nanoTime();
    }

    @Override
    public boolean isReadyToCheckpoint() {
        return ++items >= itemCount || (!timeLimit.isZero() && System.nanoTime() - start >= timeLimit.toNanos());
    }
}
