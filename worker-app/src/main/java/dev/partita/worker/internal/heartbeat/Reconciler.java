package dev.partita.worker.internal.heartbeat;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.Outcome;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.execute.Slots;
import dev.partita.worker.internal.report.HeldClaims;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compares what the ledger says this worker runs with what it does run, and mends either side. */
public final class Reconciler {

    private final AttemptTable attempts;
    private final NodeId node;
    private final Slots slots;
    private final HeldClaims claims;

    Reconciler(Ledger ledger, NodeId node, Slots slots, HeldClaims claims) {
        this.attempts = ledger.attempts();
        this.node = node;
        this.slots = slots;
        this.claims = claims;
    }

    public BackgroundLoop loop() {
        return new BackgroundLoop("reconciler", this::reconcile);
    }

    private Duration reconcile() {
        long askedAt = System.nanoTime();
        Map<AttemptKey, AttemptTable.Open> open =
                attempts.openOn(node).stream().collect(Collectors.toMap(AttemptTable.Open::key, attempt -> attempt));

        slots.handBack(attempt -> {
            AttemptTable.Open stored = open.get(attempt.claim().key());
            return stored == null ? attempt.claimedAt() - askedAt < 0 : stored.shouldStop();
        });
        List<Attempt> running = slots.running();
        for (Attempt attempt : running) {
            AttemptTable.Open stored = open.get(attempt.claim().key());
            if (stored == null && attempt.claimedAt() - askedAt < 0) {
                slots.abandon(attempt, attempt.lost("It was taken over"));
            } else if (stored != null && stored.shouldStop()) {
                attempt.stop(Outcome.STOPPED);
            }
        }

        // The answer to a claim can be lost after its commit. An attempt that has just been recorded is not harmed.
        List<Ending> unheld = open.values().stream()
                .filter(attempt -> !claims.holds(attempt.key()))
                .map(attempt -> Ending.lost(attempt, "Its worker lost track of the claim"))
                .toList();
        if (!unheld.isEmpty()) {
            attempts.end(unheld);
        }
        return Duration.ofMillis(running.isEmpty() ? 500 : 250);
    }
}
