package dev.partita.manager.internal.observe;

import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.RunObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.stream.Stream;
import org.springframework.batch.core.BatchStatus;

/** Counts and times what happens to runs on this manager. */
final class RunMeters implements RunObserver {

    private final MeterRegistry registry;
    private final Counter adoptions;

    RunMeters(MeterRegistry registry) {
        this.registry = registry;
        this.adoptions = Counter.builder("partita.adoptions")
                .description("Runs that this manager has adopted")
                .register(registry);
    }

    /**
     * Registers the timers now. An alert on a rate would miss the first event of a series that did not start at zero.
     */
    @Override
    public void acquired(OwnedRun run) {
        Stream.of(BatchStatus.COMPLETED, BatchStatus.FAILED, BatchStatus.STOPPED)
                .forEach(status -> timer(run, status));
        if (run.wasAdopted()) {
            adoptions.increment();
        }
    }

    @Override
    public void ended(OwnedRun run) {
        timer(run, run.execution().getStatus()).record(run.heldFor());
    }

    private Timer timer(OwnedRun run, BatchStatus status) {
        return Timer.builder("partita.runs")
                .description("Runs that have ended on this manager, and how long it executed them")
                .tags("batch_job", run.execution().getJobInstance().getJobName(), "status", status.name())
                .register(registry);
    }
}
