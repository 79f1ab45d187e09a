package dev.partita.testkit;

import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.NodeId;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Ends attempts of the test's worker in the ledger, just as a manager does for a dead worker. */
record Takeovers(AttemptTable attempts, NodeId worker) {

    /** Returns false if the attempt had ended already. */
    boolean takeOver(AttemptKey attempt) {
        // On the step's thread, the ledger's connection would be bound to the chunk's transaction.
        return CompletableFuture.supplyAsync(
                        () -> end(attempt), task -> new Thread(task, "partita-test-takeover").start())
                .join();
    }

    private boolean end(AttemptKey attempt) {
        List<Ending> endings = attempts.openOn(worker).stream()
                .filter(open -> open.key().equals(attempt))
                .map(open -> Ending.lost(open, "Its worker '%s' was lost, as the test asked".formatted(open.worker())))
                .toList();
        return attempts.end(endings) == 1;
    }
}
