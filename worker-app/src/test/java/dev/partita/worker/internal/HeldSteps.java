package dev.partita.worker.internal;

import static org.awaitility.Awaitility.await;

import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Outcome;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.AttemptObserver;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Stands in for every step: an attempt holds its slot until the test ends it. */
final class HeldSteps implements AttemptObserver {

    private final Map<Claim, CompletableFuture<Outcome>> started = new ConcurrentHashMap<>();

    @Override
    public Ending observe(Attempt attempt, Supplier<Ending> work) {
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        started.put(attempt.claim(), outcome);
        return attempt.ending(outcome.join(), 0, null, null);
    }

    void awaitStart(Claim claim) {
        await(claim.name() + " to start").until(() -> started.containsKey(claim));
    }

    void end(Claim claim, Outcome outcome) {
        awaitStart(claim);
        started.get(claim).complete(outcome);
    }

    void endAll() {
        started.values().forEach(outcome -> outcome.complete(Outcome.STOPPED));
    }
}
