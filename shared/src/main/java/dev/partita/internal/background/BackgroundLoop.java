package dev.partita.internal.background;

import dev.partita.internal.model.Fault;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.core.NestedExceptionUtils;

/**
 * A thread that repeats one task. It keeps going after any failure, and logs only the first of a series of failures.
 */
public final class BackgroundLoop {

    private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(250);

    /** The task. One call runs it once, and returns how long to wait before the next call. */
    @FunctionalInterface
    public interface Task {
        Duration run();
    }

    private final String name;
    private final Task task;
    private final Signal signal = new Signal();
    private volatile @Nullable Thread thread;

    public BackgroundLoop(String name, Task task) {
        this.name = name;
        this.task = task;
    }

    public static BackgroundLoop every(Duration pause, String name, Runnable task) {
        return new BackgroundLoop(name, () -> {
            task.run();
            return pause;
        });
    }

    public void start() {
        Thread started = new Thread(this::work, "partita-" + name);
        started.setDaemon(true);
        thread = started;
        started.start();
    }

    /** Runs the task again without waiting for the rest of the pause. */
    public void wake() {
        signal.raise();
    }

    public boolean isRunning() {
        return thread != null;
    }

    /** Ends the loop. If the task is running, waits up to two seconds for it to return. */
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
            Duration pause = PAUSE_AFTER_FAILURE;
            try {
                pause = task.run();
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
            signal.await(pause);
        }
    }

    private void report(Throwable failure) {
        if (Fault.isTemporary(failure) || failure instanceof AmqpException) {
            log.warn(
                    "The {} is held up, and keeps trying: {}",
                    name,
                    NestedExceptionUtils.getMostSpecificCause(failure).toString());
        } else {
            log.error("The {} failed, and keeps trying", name, failure);
        }
    }
}
