package dev.partita.internal.background;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** Wakes one waiting thread. A signal that comes while nobody waits is kept for the next wait. */
public final class Signal {

    private final BlockingQueue<Boolean> raised = new ArrayBlockingQueue<>(1);

    public void raise() {
        raised.offer(true);
    }

    /** Tells whether the signal came in time. An interrupt ends the wait and stays set. */
    public boolean await(Duration timeout) {
        try {
            return raised.poll(timeout.toNanos(), TimeUnit.NANOSECONDS) != null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
