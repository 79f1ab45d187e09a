package dev.partita.manager.internal.run;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.batch.autoconfigure.JobLauncherApplicationRunner;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

/**
 * The jobs that Boot's runners launch while the application starts. Such a process may exit as soon as they end, so
 * until then it adopts no other run and fires no schedule: it would only have to hand that work over again.
 */
public final class StartupLaunches {

    /** Long enough for {@code main} to get from the last runner to {@code SpringApplication.exit}. */
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(5);

    private final ApplicationContext application;
    private final Set<Long> runs = ConcurrentHashMap.newKeySet();
    private final Set<Long> awaited = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Thread mainThread;
    private volatile boolean runnersHaveReturned;
    private volatile boolean pending;
    private volatile long otherWorkAllowedAt = System.nanoTime();

    StartupLaunches(ApplicationContext application) {
        this.application = application;
        this.pending = application.containsBean("springApplicationArguments")
                && application.getBeanNamesForType(JobLauncherApplicationRunner.class, false, false).length > 0;
    }

    @EventListener
    void runnersBegin(ApplicationStartedEvent event) {
        if (event.getApplicationContext().equals(application)) {
            mainThread = Thread.currentThread();
        }
    }

    @EventListener
    void runnersHaveReturned(ApplicationReadyEvent event) {
        if (event.getApplicationContext().equals(application)) {
            runnersHaveReturned = true;
            pending = false;
        }
    }

    /** Tells whether this thread has started the application. */
    public boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    public boolean isRunnerThread() {
        return isMainThread() && !runnersHaveReturned;
    }

    public void begin() {
        pending = true;
    }

    /** Notes a run that a runner or {@code main} has launched or attached to. */
    public void add(long run) {
        runs.add(run);
    }

    public boolean include(long run) {
        return runs.contains(run);
    }

    /** Notes a run that one of these waits for. If nobody else executes it, this process has to. */
    public void addAwaited(long run) {
        awaited.add(run);
    }

    /** Tells whether the process cannot finish before that run has. */
    public boolean need(long run) {
        return runs.contains(run) || awaited.contains(run);
    }

    public Set<Long> runs() {
        return Set.copyOf(runs);
    }

    public boolean hasRuns() {
        return !runs.isEmpty();
    }

    public void end() {
        otherWorkAllowedAt = System.nanoTime() + TIME_TO_EXIT.toNanos();
        pending = false;
    }

    public boolean allowOtherWork() {
        return !pending && System.nanoTime() - otherWorkAllowedAt >= 0;
    }
}
