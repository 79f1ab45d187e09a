package dev.partita.manager.internal.failover;

import dev.partita.internal.ledger.node.NodeTable;
import java.time.Duration;
import java.util.List;

/**
 * Decides when a node that misses heartbeats is dead. A wrong decision is safe, because the fence stops the node's
 * writes, but it wastes work. So a manager that has itself been cut off from the database waits for one lease before it
 * declares nodes dead that fell silent meanwhile.
 *
 * <p>Times are {@link System#nanoTime()}. Silences are measured on the database's clock.
 */
final class FailureDetector {

    /** A live node finds its connection broken at its next heartbeat, within half a second, and then opens a new one. */
    private static final Duration TIME_TO_RECONNECT = Duration.ofSeconds(1);

    private final Duration lease;
    private long observingSince;
    private long lastSeenAt;
    private boolean hadOutage;

    FailureDetector(Duration lease, long now) {
        this.lease = lease;
        this.observingSince = now;
        this.lastSeenAt = now;
    }

    void noteDatabaseOutage(long now) {
        hadOutage = true;
        observingSince = now;
    }

    List<NodeTable.Silence> dead(List<NodeTable.Silence> silences, long now) {
        if (now - lastSeenAt
                > Math.max(lease.toNanos() / 2, Duration.ofSeconds(2).toNanos())) {
            noteDatabaseOutage(now);
        }
        lastSeenAt = now;
        return silences.stream().filter(silence -> isDead(silence, now)).toList();
    }

    private boolean isDead(NodeTable.Silence silence, long now) {
        Duration observedFor = Duration.ofNanos(now - observingSince);
        boolean observedWholeLease = observedFor.compareTo(silence.lease()) > 0;
        if (silence.connected()) {
            return observedWholeLease && silence.length().compareTo(silence.lease()) > 0;
        }
        boolean fellSilentWhileObserved = !hadOutage || silence.length().compareTo(observedFor) < 0;
        return (observedWholeLease || fellSilentWhileObserved)
                && silence.length().compareTo(TIME_TO_RECONNECT) > 0;
    }
}
