package dev.partita.testkit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;

/** The threads that stand still during one run, as those of a frozen worker would. */
final class FrozenSteps {

    private static final Duration LONGEST_END = Duration.ofMinutes(2);

    private final CompletableFuture<Boolean> thawed = new CompletableFuture<>();
    private final List<CountDownLatch> ends = new CopyOnWriteArrayList<>();

    /** Holds this thread, which is running a step, until {@link #thaw}. */
    void freezeThisThread() {
        CountDownLatch end = new CountDownLatch(1);
        ends.add(end);
        requireNonNull(StepSynchronizationManager.getContext())
                .registerDestructionCallback(FrozenSteps.class.getName(), end::countDown);
        thawed.join();
        // A worker interrupts the attempts that it has lost, but a frozen one could not have yet.
        Thread.interrupted();
    }

    /** Lets the threads go on, and waits until their steps have ended. */
    void thaw() throws InterruptedException {
        thawed.complete(true);
        for (CountDownLatch end : ends) {
            if (!end.await(LONGEST_END.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("A thawed step has not ended within " + LONGEST_END.toMinutes() + " minutes");
            }
        }
    }
}
