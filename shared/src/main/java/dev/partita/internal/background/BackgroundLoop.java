package dev.partita.internal.background;

import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerException;
import dev.partita.internal.model.Trouble;
import dev.partita.internal.secret.Mask;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.AmqpException;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A thread that repeats one task, which is one of a node's duties. It keeps going after any failure, and logs only the
 * first of a series of failures.
 */
public final class BackgroundLoop {

    private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(250);
    private static final Duration TROUBLE_AFTER = Duration.ofSeconds(2);
    private static final Duration STUCK_AFTER = Duration.ofMinutes(1);

    /** Each may have waited seconds for a lock, so a round ends after this many. */
    private static final int MAX_HOLDUPS = 3;

    /**
     * A bean that has loops, which run for as long as the application does. Nothing else can start a loop, so every one
     * that keeps failing shows in the node's health.
     */
    public interface Owner extends SmartLifecycle {

        /** Returns the same loops at each call. */
        List<BackgroundLoop> loops();

        @Override
        default void start() {
            loops().forEach(BackgroundLoop::start);
        }

        @Override
        default void stop() {
            loops().forEach(BackgroundLoop::stop);
        }

        @Override
        default boolean isRunning() {
            return loops().stream().anyMatch(BackgroundLoop::isRunning);
        }

        /** Tells whether runs wait while one of the loops fails. */
        default boolean runsNeedIt() {
            return false;
        }
    }

    private final String name;
    private final Supplier<Duration> task;
    private volatile boolean woken;
    private volatile @Nullable Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile long failingSince;
    private volatile long failedAt;
    private volatile long calledAt;
    private volatile boolean inTask;

    /** @param task does the work once, and returns how long to wait before the next call */
    public BackgroundLoop(String name, Supplier<Duration> task) {
        this.name = name;
        this.task = task;
    }

    public static BackgroundLoop every(Duration pause, String name, Runnable task) {
        return new BackgroundLoop(name, () -> {
            task.run();
            return pause;
        });
    }

    private void start() {
        if (isRunning()) {
            return;
        }
        Thread started = new Thread(this::work, "partita-" + name);
        started.setDaemon(true);
        thread = started;
        started.start();
    }

    /** Runs the task again without waiting for the rest of the pause. */
    public void wake() {
        woken = true;
        LockSupport.unpark(thread);
    }

    private boolean isRunning() {
        return thread != null;
    }

    /** Ends the loop. If the task is running, waits up to two seconds for it to return. */
    public void stop() {
        Thread stopping = thread;
        thread = null;
        LockSupport.unpark(stopping);
        try {
            if (stopping != null) {
                stopping.join(2_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Tells of a task that has been failing for some seconds, or has not returned for a minute. */
    public Optional<Trouble> trouble(boolean holdsUpRuns) {
        Throwable last = failure;
        String error = null;
        if (last != null && failedAt - failingSince > TROUBLE_AFTER.toNanos()) {
            error = Mask.USUAL.text(Failure.of(last).summary());
        } else if (inTask && System.nanoTime() - calledAt > STUCK_AFTER.toNanos()) {
            error = "It has been stuck for over a minute";
        }
        return error == null || !isRunning() ? Optional.empty() : Optional.of(new Trouble(name, error, holdsUpRuns));
    }

    /**
     * Does a duty's work for each item, so that one that fails does not keep the others from theirs. Afterwards it throws
     * the first failure. An outage of the database ends the round at once.
     */
    public static <T> void forEach(Iterable<T> items, Consumer<T> work) {
        Throwable first = null;
        int holdups = 0;
        for (T item : items) {
            try {
                work.accept(item);
            } catch (RuntimeException | Error e) {
                first = first == null ? e : first;
                if (Heap.note(e) || (e instanceof LedgerException && (Fault.isOutage(e) || ++holdups == MAX_HOLDUPS))) {
                    break;
                }
            }
        }
        if (first != null) {
            ReflectionUtils.rethrowRuntimeException(first);
        }
    }

    /** See {@link #forEach}. */
    public static void runEach(Runnable... parts) {
        forEach(List.of(parts), Runnable::run);
    }

    private void work() {
        // Links the call that is needed without memory.
        LockSupport.parkNanos(0);
        while (Thread.currentThread().equals(thread)) {
            try {
                pause(runOnce());
            } catch (Throwable e) {
                // Even to log takes memory, and the thread must outlive a full heap.
                Heap.note(e);
                pause(PAUSE_AFTER_FAILURE);
            }
        }
    }

    /** Unlike a wait on a queue or a condition, this allocates nothing, and so does not wait for a full heap. */
    private void pause(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        do {
            Thread.interrupted();
            LockSupport.parkNanos(woken || !isRunning() ? 0 : end - System.nanoTime());
        } while (!woken && end - System.nanoTime() > 0 && Thread.currentThread().equals(thread));
        woken = false;
    }

    private Duration runOnce() {
        calledAt = System.nanoTime();
        inTask = true;
        try {
            Duration pause = task.get();
            if (failure != null) {
                failure = null;
                log.info("The {} works again", name);
            }
            return pause;
        } catch (Throwable e) {
            boolean first = failure == null;
            failedAt = System.nanoTime();
            if (first) {
                failingSince = failedAt;
            }
            failure = e;
            Heap.note(e);
            if (first && isRunning()) {
                report(e);
            }
            return PAUSE_AFTER_FAILURE;
        } finally {
            inTask = false;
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
