package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.view.RunView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/**
 * Estimates the speed of runs. It compares a run's counts with those from calls in the last minute, so it needs no
 * query.
 */
public final class RunRates {

    private static final Duration WINDOW = Duration.ofMinutes(1);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(1);

    /** @param secondsRemaining for the partitions planned so far; null unless the run is making progress */
    public record Pace(double partitionsPerSecond, @Nullable Long secondsRemaining) {}

    private record Reading(Instant at, long ended) {}

    private final Map<Long, Deque<Reading>> readings = new HashMap<>();

    RunRates() {}

    public Pace of(RunView run) {
        return of(run, Instant.now());
    }

    synchronized Pace of(RunView run, Instant now) {
        long ended = run.partitions().completed() + run.partitions().failed();
        Reading start = new Reading(run.startWithoutIdleTime(), 0);
        if (run.endedAt() != null) {
            readings.remove(run.id());
            return new Pace(rate(start, new Reading(run.endedAt(), ended)), null);
        }
        Reading latest = new Reading(now, ended);
        Reading oldest = remember(run.id(), latest);
        double recent = oldest.at().plus(MIN_INTERVAL).isAfter(now) ? 0 : rate(oldest, latest);
        // If no partition has ended in the last minute, use the average since the start, or a run of long partitions
        // would look stalled.
        double rate = recent > 0 || run.waitingFor() != null ? recent : rate(start, latest);
        long left = run.partitions().waiting() + run.partitions().running();
        boolean progressing = rate > 0 && left > 0 && !run.paused() && run.status() == BatchStatus.STARTED;
        return new Pace(rate, progressing ? (Long) (long) Math.ceil((double) left / rate) : null);
    }

    /** Returns the run's oldest reading. */
    private Reading remember(long run, Reading latest) {
        Instant horizon = latest.at().minus(WINDOW);
        readings.values().removeIf(old -> old.getLast().at().isBefore(horizon));
        Deque<Reading> kept = readings.computeIfAbsent(run, id -> new ArrayDeque<>());
        kept.removeIf(old -> old.at().isBefore(horizon) || old.ended() > latest.ended());
        if (kept.isEmpty() || !kept.getLast().at().plus(MIN_INTERVAL).isAfter(latest.at())) {
            kept.addLast(latest);
        }
        return kept.getFirst();
    }

    private static double rate(Reading from, Reading to) {
        long millis = Duration.between(from.at(), to.at()).toMillis();
        return millis <= 0 ? 0 : (double) (to.ended() - from.ended()) * 1_000 / (double) millis;
    }
}
