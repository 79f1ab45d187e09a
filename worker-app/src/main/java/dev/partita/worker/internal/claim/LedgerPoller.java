package dev.partita.worker.internal.claim;

import dev.partita.internal.background.BackgroundLoop;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * Polls the ledger for partitions that no request has delivered: all of them when there is no broker, and otherwise
 * those whose requests were lost. It polls often while it finds work, and less and less often while it does not.
 */
public final class LedgerPoller {

    private static final Duration SHORTEST_REST = Duration.ofMillis(5);
    private static final Duration LONGEST_REST = Duration.ofMillis(400);

    private final PartitionClaimer claimer;
    private Duration rest = LONGEST_REST;

    LedgerPoller(PartitionClaimer claimer) {
        this.claimer = claimer;
    }

    public BackgroundLoop loop() {
        return new BackgroundLoop("ledger poller", this::poll);
    }

    private Duration poll() {
        OptionalInt won = claimer.claimDue(LONGEST_REST);
        if (won.isEmpty()) {
            return claimer.isConnected() ? SHORTEST_REST : LONGEST_REST;
        }
        if (won.getAsInt() > 0) {
            rest = SHORTEST_REST;
            return Duration.ZERO;
        }
        rest = Duration.ofNanos(Math.min(LONGEST_REST.toNanos(), rest.toNanos() * 3 / 2));
        return rest;
    }
}
