package dev.partita.worker.internal.consume;

import dev.partita.internal.node.Duty;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * Claims what no request has brought: everything, when there is no broker, and otherwise the partitions whose requests
 * were lost. It polls eagerly while it finds work, and gently while it does not.
 */
public final class LedgerPoller {

    private static final Duration SHORTEST_REST = Duration.ofMillis(5);
    private static final Duration LONGEST_REST = Duration.ofMillis(400);

    private final Intake intake;
    private Duration rest = LONGEST_REST;

    LedgerPoller(Intake intake) {
        this.intake = intake;
    }

    public Duty duty() {
        return new Duty("ledger poller", this::poll);
    }

    private Duration poll() {
        OptionalInt won = intake.claimDue(LONGEST_REST);
        if (won.isEmpty()) {
            return intake.isConnected() ? SHORTEST_REST : LONGEST_REST;
        }
        if (won.getAsInt() > 0) {
            rest = SHORTEST_REST;
            return Duration.ZERO;
        }
        rest = Duration.ofNanos(Math.min(LONGEST_REST.toNanos(), rest.toNanos() * 3 / 2));
        return rest;
    }
}
