package dev.partita.worker.internal;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.node.Heartbeat;
import dev.partita.worker.internal.attempt.Attempt;
import java.time.Duration;

/**
 * Cancels attempts when the lease or their timeout runs out, and hands back claims that have waited too long. It needs
 * only the clock, so it also works while the database is down.
 */
final class Watchdog {

    private final Slots slots;
    private final Heartbeat heartbeat;

    Watchdog(Slots slots, Heartbeat heartbeat) {
        this.slots = slots;
        this.heartbeat = heartbeat;
    }

    BackgroundLoop loop() {
        return BackgroundLoop.every(Duration.ofMillis(50), "watchdog", this::watch);
    }

    private void watch() {
        boolean leased = heartbeat.holdsLease();
        if (leased) {
            slots.handBackStale();
        } else {
            slots.handBack(attempt -> true);
        }
        BackgroundLoop.forEach(slots.running(), attempt -> watch(attempt, leased));
    }

    private void watch(Attempt attempt, boolean leased) {
        String breakdown = heartbeat.breakdown();
        if (breakdown != null) {
            slots.cancel(attempt, attempt.lost(breakdown));
        } else if (!leased) {
            slots.cancel(
                    attempt,
                    attempt.interruptedBy(Fault.PLATFORM, 0, Failure.of("Its worker could not renew its lease")));
        } else if (attempt.isOverdue()) {
            long millis = requireNonNull(attempt.policy().timeout()).toMillis();
            slots.cancel(attempt, attempt.failed(Failure.of("It timed out after %d ms".formatted(millis))));
        } else if (slots.holdsUpOthers(attempt)) {
            slots.cancel(attempt, attempt.returned());
        } else {
            attempt.relayStop();
        }
    }
}
