package dev.partita.worker.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Outcome;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.AttemptObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Times attempts, by worker step and outcome. */
final class AttemptMeters implements AttemptObserver {

    private static final Duration[] BUCKETS = Stream.of(10, 100, 1_000, 10_000, 60_000, 600_000, 3_600_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Map<String, Map<String, Timer>> timers = new ConcurrentHashMap<>();

    AttemptMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Ending observe(Attempt attempt, Supplier<Ending> work) {
        long start = System.nanoTime();
        Ending ending = work.get();
        requireNonNull(timers.computeIfAbsent(attempt.claim().settings().workerStep(), this::timersOf)
                        .get(attempt.outcomeName(ending)))
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        return ending;
    }

    /**
     * Registers the timers of all outcomes at once. An alert on a rate would miss the first event of a series that did
     * not start at zero.
     */
    private Map<String, Timer> timersOf(String step) {
        return Stream.concat(Stream.of(Outcome.values()).map(Outcome::name), Stream.of(Attempt.ABANDONED))
                .collect(Collectors.toMap(
                        outcome -> outcome,
                        outcome -> Timer.builder("partita.attempts")
                                .description("Attempts at partitions that have ended on this worker")
                                .tags("step", step, "outcome", outcome)
                                .serviceLevelObjectives(BUCKETS)
                                .register(registry)));
    }
}
