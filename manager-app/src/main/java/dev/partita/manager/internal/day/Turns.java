package dev.partita.manager.internal.day;

import dev.partita.BusinessCalendar;
import dev.partita.internal.ledger.run.RunOwnership;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.run.DayRules;
import dev.partita.manager.internal.run.DeclaredJobRules;
import dev.partita.manager.internal.run.JobRules;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which runs may start: those whose days wait for no other, and of those as many as may go on at once, in the order of
 * their launches.
 */
public record Turns(RunOwnership ownership, DayTable table, JobRules rules, Calendars calendars) {

    /** Keeps the backfill of a job whose days have no order from starting them all together. */
    private static final int DAYS_AT_ONCE = 8;

    /**
     * A run that has yet to start.
     *
     * @param reason null if its turn has come
     */
    public record Waiting(Run run, @Nullable Wait reason) {}

    /**
     * Queues a run in the transaction of its launch or restart, which has called {@link #lockLaunchesOf}.
     *
     * @param date null if it has no day
     * @return whether it has to wait
     */
    public boolean enter(String job, long run, @Nullable LocalDate date) {
        if (!rules.of(job).takesTurns()) {
            return false;
        }
        DayOrder order = order();
        if (date != null) {
            table.setRun(job, date, run);
            String after = "day %s of job '%s'".formatted(date, job);
            order.builtOn(job, date).forEach((other, dates) -> table.markStale(other, dates, after));
        }
        // A day that waits for another needs no look at the queue, which a backfill makes long.
        boolean waits = (date != null && order.waitOf(job, date).isPresent())
                || queueOf(job, order, other -> other.waiting() || other.id() == run).stream()
                        .anyMatch(own -> own.run().id() == run && own.reason() != null);
        if (waits) {
            ownership.makeWait(run);
        } else {
            table.setBegun(run);
        }
        return waits;
    }

    /** Gives this node a waiting run if it is its turn. Call it in a transaction. */
    Optional<OwnershipToken> take(Run run, NodeId node) {
        lockLaunchesOf(run.job());
        Optional<OwnershipToken> token = waitingOf(List.of(run.job())).stream()
                .filter(own -> own.run().id() == run.id() && own.reason() == null)
                .findFirst()
                .flatMap(own -> ownership.endWait(run.token(), node));
        token.ifPresent(taken -> table.setBegun(run.id()));
        return token;
    }

    /** Returns the waiting runs of these jobs. */
    public List<Waiting> waitingOf(Collection<String> jobs) {
        if (jobs.isEmpty()) {
            return List.of();
        }
        DayOrder order = order();
        return jobs.stream()
                .flatMap(job -> queueOf(job, order, Run::waiting).stream())
                .toList();
    }

    /** Returns the days of those of these runs that have one. */
    public Map<Long, Day> daysOf(List<Run> runs) {
        List<Long> ids = runs.stream()
                .filter(run -> rules.of(run.job()).day() != null)
                .map(Run::id)
                .toList();
        return ids.isEmpty() ? Map.of() : table.ofRuns(ids);
    }

    /**
     * Takes the locks under which a run of the job is launched, restarted or started. Call it before any run is changed: that
     * locks its day's row, which the holder of the lock on days may be about to change.
     */
    public void lockLaunchesOf(String job) {
        lockDaysOf(job);
        ownership.lockLaunchesOf(job);
    }

    /** Takes the lock on days if the job has one, and records the days of its runs from before that. Call it in a transaction. */
    public void lockDaysOf(String job) {
        DayRules day = rules.of(job).day();
        if (day == null) {
            return;
        }
        table.lock();
        Map<Long, LocalDate> earlier = new HashMap<>();
        table.valuesOfUnrecordedRuns(job, day.parameter())
                .forEach((run, value) -> DayRules.dateIn(value).ifPresent(date -> earlier.put(run, date)));
        if (!earlier.isEmpty()) {
            table.addEarlierRuns(job, earlier);
        }
    }

    private List<Waiting> queueOf(String job, DayOrder order, Predicate<Run> hasYetToStart) {
        DeclaredJobRules own = rules.of(job);
        int atOnce = own.oneAtATime() ? 1 : own.day() != null ? DAYS_AT_ONCE : Integer.MAX_VALUE;
        Map<Long, LocalDate> dates = new HashMap<>();
        if (own.day() != null) {
            order.days()
                    .apply(job)
                    .forEach((date, day) -> Optional.ofNullable(day.run()).ifPresent(run -> dates.put(run, date)));
        }
        List<Run> going = ownership.going(job);
        List<Run> ahead =
                new ArrayList<>(going.stream().filter(hasYetToStart.negate()).toList());
        List<Waiting> queue = new ArrayList<>();
        for (Run run : going.stream().filter(hasYetToStart).toList()) {
            Wait reason = Optional.ofNullable(dates.get(run.id()))
                    .flatMap(date -> order.waitOf(job, date))
                    .orElse(null);
            if (reason == null) {
                if (ahead.size() >= atOnce) {
                    long before = ahead.get(ahead.size() - atOnce).id();
                    reason = new Wait("its turn, after run %d of the same job".formatted(before), before);
                }
                ahead.add(run);
            }
            queue.add(new Waiting(run, reason));
        }
        return queue;
    }

    /** It reads each job's days once. While managers' calendars differ, a day is waited for if any has it open. */
    private DayOrder order() {
        Map<String, NavigableMap<LocalDate, Day>> read = new HashMap<>();
        return new DayOrder(
                rules.days(),
                day -> calendars
                        .find(day.calendar())
                        .<BusinessCalendar>map(calendar -> date -> !calendar.isClosedInAll(date))
                        .orElse(null),
                job -> read.computeIfAbsent(job, table::of));
    }
}
