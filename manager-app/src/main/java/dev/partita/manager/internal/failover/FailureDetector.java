package dev.partita.manager.internal.failover;

import dev.partita.internal.ledger.node.NodeTable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides when a node that misses heartbeats is dead. A wrong decision is safe, because the fence stops the node's
 * writes, but it wastes work. So a manager that has itself been cut off from the database waits for one lease before it
 * declares nodes dead that fell silent meanwhile.
 *
 * <p>Times are {@link System#nanoTime()}. Silences are measured on the database's clock.
 */
final class FailureDetector {

    /** Long enough for a live node to open a new connection. */
    private static final Duration RECONNECT_GRACE = Duration.ofMillis(500);

    private final Duration lease;
    private final Map<String, Long> disconnectedSince = new HashMap<>();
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
        disconnectedSince.clear();
    }

    List<NodeTable.Silence> dead(List<NodeTable.Silence> silences, long now) {
        if (now - lastSeenAt
                > Math.max(lease.toNanos() / 2, Duration.ofSeconds(2).toNanos())) {
            noteDatabaseOutage(now);
        }
        lastSeenAt = now;
        disconnectedSince
                .keySet()
                .retainAll(silences.stream()
                        .filter(silence -> !silence.connected())
                        .map(NodeTable.Silence::id)
                        .toList());
        return silences.stream().filter(silence -> isDead(silence, now)).toList();
    }

    private boolean isDead(NodeTable.Silence silence, long now) {
        Duration observedFor = Duration.ofNanos(now - observingSince);
        boolean observedWholeLease = observedFor.compareTo(silence.lease()) > 0;
        if (silence.connected()) {
            return observedWholeLease && silence.length().compareTo(silence.lease()) > 0;
        }
        long since = disconnectedSince.computeIfAbsent(silence.id(), id -> now);
        boolean fellSilentWhileObserved = !hadOutage || silence.length().compareTo(observedFor) < 0;
        return (observedWholeLease || fellSilentWhileObserved) && now - since >= RECONNECT_GRACE.toNanos();
    }
}
