package dev.partita.internal.background;

import dev.partita.internal.model.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.core.NestedExceptionUtils;

/** A thread that does one task over and over. It outlives any failure, and logs an outage once, not at every turn. */
public final class BackgroundLoop {

    private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(250);

    /** One turn of the task. It returns how long to rest before the next. */
    @FunctionalInterface
    public interface Task {
        Duration turn();
    }

    private final String name;
    private final Task task;
    private final Signal signal = new Signal();
    private volatile @Nullable Thread thread;

    public BackgroundLoop(String name, Task task) {
        this.name = name;
        this.task = task;
    }

    public static BackgroundLoop every(Duration rest, String name, Runnable task) {
        return new BackgroundLoop(name, () -> {
            task.run();
            return rest;
        });
    }

    public void start() {
        Thread started = new Thread(this::work, "partita-" + name);
        started.setDaemon(true);
        thread = started;
        started.start();
    }

    /** Cuts the present rest short. */
    public void wake() {
        signal.raise();
    }

    public boolean isRunning() {
        return thread != null;
    }

    /** Ends the loop, and gives a turn that is under way a moment to finish. */
    public void stop() {
        Thread stopping = thread;
        thread = null;
        signal.raise();
        try {
            if (stopping != null) {
                stopping.join(2_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void work() {
        boolean failing = false;
        while (Thread.currentThread().equals(thread)) {
            Duration rest = AFTER_FAILURE;
            try {
                rest = task.turn();
                if (failing) {
                    log.info("The {} works again", name);
                }
                failing = false;
            } catch (RuntimeException | Error e) {
                if (!failing && isRunning()) {
                    report(e);
                }
                failing = true;
            }
            signal.await(rest);
        }
    }

    private void report(Throwable failure) {
        if (Failure.isPassing(failure) || failure instanceof AmqpException) {
            log.warn(
                    "The {} is held up, and keeps trying: {}",
                    name,
                    NestedExceptionUtils.getMostSpecificCause(failure).toString());
        } else {
            log.error("The {} failed, and keeps trying", name, failure);
        }
    }
}
