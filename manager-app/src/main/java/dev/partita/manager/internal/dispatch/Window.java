package dev.partita.manager.internal.dispatch;

import dev.partita.Distribution;
import dev.partita.internal.model.Policy;

/**
 * How many partitions of a plan may be queued or running. With long partitions that is one for each slot. With short
 * ones it is enough more to keep workers busy during a round trip to the manager. The broker thus holds only a moment's
 * work, whatever the size of the plan.
 *
 * @param size how many partitions may be queued or running
 * @param batch how many go into one request
 */
record Window(int size, int batch) {

    private static final double LOOKAHEAD_SECONDS = 0.5;
    private static final double REQUEST_SECONDS = 0.1;
    private static final int MAX_LOOKAHEAD = 10_000;
    private static final int MAX_BATCH = 250;

    /** Under round robin, a slow worker's queue must not fill the window while the others idle. */
    private static final int ROUND_ROBIN_DEPTH = 4;

    /** @param perSecond how fast the plan's partitions have been ending */
    static Window of(Policy policy, int slots, int workers, double perSecond, int cap) {
        if (slots == 0) {
            return new Window(0, 1);
        }
        int depth = policy.placement().distribution() == Distribution.ROUND_ROBIN ? ROUND_ROBIN_DEPTH : 1;
        int size = Math.min(cap, slots * depth + (int) Math.min(MAX_LOOKAHEAD, perSecond * LOOKAHEAD_SECONDS));
        // Without failover, send partitions singly. One that waits in a worker's backlog would fail if that worker
        // died.
        int batch = policy.failover().enabled() ? (int) Math.min(MAX_BATCH, perSecond * REQUEST_SECONDS / workers) : 1;
        return new Window(size, Math.max(1, Math.min(batch, size / (2 * workers))));
    }
}
