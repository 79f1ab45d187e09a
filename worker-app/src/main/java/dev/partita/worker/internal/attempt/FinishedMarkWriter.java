package dev.partita.worker.internal.attempt;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.fence.AttemptFence;
import dev.partita.internal.ledger.fence.AttemptFence.Write;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Stores that tasklets have finished, many to a statement. It serves those whose last transaction was empty: such a
 * checkpoint has nothing to be atomic with, so it can share a commit. Each step still waits for that commit.
 */
public final class FinishedMarkWriter {

    private record Waiter(Write last, CompletableFuture<Boolean> wasOpen) {}

    private final AttemptFence table;
    private final BlockingQueue<Waiter> waiters = new LinkedBlockingQueue<>();
    private final BackgroundLoop loop = BackgroundLoop.every(Duration.ofSeconds(1), "finisher", this::flush);

    FinishedMarkWriter(AttemptFence table) {
        this.table = table;
    }

    public BackgroundLoop loop() {
        return loop;
    }

    /** Returns false if the attempt has been ended. */
    boolean store(Write last) {
        Waiter waiter = new Waiter(last, new CompletableFuture<>());
        waiters.add(waiter);
        loop.wake();
        try {
            return waiter.wasOpen().get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while storing a checkpoint", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Could not store a checkpoint", e.getCause());
        }
    }

    private void flush() {
        List<Waiter> batch = new ArrayList<>();
        if (waiters.drainTo(batch) > 0) {
            finish(batch);
        }
    }

    /** A value that the database refuses fails only its own step. */
    private void finish(List<Waiter> batch) {
        try {
            Set<AttemptKey> wasOpen =
                    table.finish(batch.stream().map(Waiter::last).toList());
            batch.forEach(waiter -> waiter.wasOpen()
                    .complete(wasOpen.contains(waiter.last().claim().key())));
        } catch (RuntimeException | Error e) {
            if (batch.size() > 1 && Fault.isRefusal(e)) {
                batch.forEach(waiter -> finish(List.of(waiter)));
            } else {
                batch.forEach(waiter -> waiter.wasOpen().completeExceptionally(e));
            }
        }
    }
}
