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
    private static final Duration RECONNECTION = Duration.ofMillis(500);

    private final Duration lease;
    private final Map<String, Long> disconnectedSince = new HashMap<>();
    private long inTouchSince;
    private long lastSeenAt;
    private boolean wasOutOfTouch;

    FailureDetector(Duration lease, long now) {
        this.lease = lease;
        this.inTouchSince = now;
        this.lastSeenAt = now;
    }

    void lostTouch(long now) {
        wasOutOfTouch = true;
        inTouchSince = now;
        disconnectedSince.clear();
    }

    List<NodeTable.Silence> dead(List<NodeTable.Silence> silences, long now) {
        if (now - lastSeenAt
                > Math.max(lease.toNanos() / 2, Duration.ofSeconds(2).toNanos())) {
            lostTouch(now);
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
        Duration inTouch = Duration.ofNanos(now - inTouchSince);
        boolean settled = inTouch.compareTo(silence.lease()) > 0;
        if (silence.connected()) {
            return settled && silence.length().compareTo(silence.lease()) > 0;
        }
        long since = disconnectedSince.computeIfAbsent(silence.id(), id -> now);
        boolean diedInPlainSight = !wasOutOfTouch || silence.length().compareTo(inTouch) < 0;
        return (settled || diedInPlainSight) && now - since >= RECONNECTION.toNanos();
    }
}
