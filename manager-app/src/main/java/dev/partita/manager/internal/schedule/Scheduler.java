package dev.partita.manager.internal.schedule;

import dev.partita.BusinessCalendar;
import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.run.RunOwnership;
import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.manager.internal.audit.Actor;
import dev.partita.manager.internal.day.Calendars;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.RunKey;
import dev.partita.manager.internal.launch.RunKeys;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.StartupLaunches;
import dev.partita.manager.internal.schedule.ScheduleTable.Kind;
import dev.partita.manager.internal.schedule.ScheduleTable.LeftOut;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParameters;

/**
 * Starts the runs of schedules that are due. Every manager tries to. One transaction creates the run and advances the
 * schedule, so each firing starts at most one run, even if managers race or die.
 */
public final class Scheduler implements BackgroundLoop.Owner {

    private static final Logger log = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final Duration OVERDUE = Duration.ofMinutes(1);

    private final ScheduleTable table;
    private final RunKeys keys;
    private final JobCatalog catalog;
    private final Launcher launcher;
    private final StartupLaunches startup;
    private final Calendars calendars;
    private final JobRules rules;
    private final Secrets secrets;
    private final RunOwnership ownership;
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "scheduler", this::fireAllThatAreDue);

    Scheduler(
            ScheduleTable table,
            RunOwnership ownership,
            OwnedRuns owned,
            RunKeys keys,
            JobCatalog catalog,
            Launcher launcher,
            StartupLaunches startup,
            Calendars calendars,
            JobRules rules,
            Secrets secrets) {
        this.secrets = secrets;
        this.ownership = ownership;
        this.keys = keys;
        this.rules = rules;
        this.calendars = calendars;
        this.table = table;
        this.catalog = catalog;
        this.launcher = launcher;
        this.startup = startup;
        // The next date of a schedule may be waiting for the run that has ended.
        owned.whenEnded(run -> {
            if (run.execution().getJobParameters().getParameter(RunKey.SCHEDULE_ID) != null) {
                loop.wake();
            }
        });
    }

    @Override
    public List<BackgroundLoop> loops() {
        return List.of(loop);
    }

    /**
     * A schedule that cannot fire now, for example because its job's validator cannot reach a database, must not block
     * the others.
     */
    private void fireAllThatAreDue() {
        if (!startup.allowOtherWork()) {
            return;
        }
        BackgroundLoop.forEach(table.due(), this::handle);
    }

    private void handle(ScheduleTable.Row due) {
        Job job = catalog.find(due.job()).orElse(null);
        Calendars.Combined calendar = calendars.find(due.calendar()).orElse(null);
        if (job == null || calendar == null) {
            // While the last run is going, a manager that has both may be waiting for it.
            if (!due.lastRunIsGoing() || !Firing.namesADate(due.parameters())) {
                String lacking = job == null ? "the job" : "the calendar '%s'".formatted(due.calendar());
                reportIfOverdue(due, "No manager with %s is up. It fires when one is".formatted(lacking));
            }
            return;
        }
        try {
            Timetable timetable = Timetable.of(due.definition(), calendar);
            Advance.of(due, timetable, calendar, rules.of(due.job()).takesTurns())
                    .ifPresentOrElse(
                            advance -> apply(advance, due, job, timetable, calendar),
                            () -> reportIfOverdue(
                                    due, "Run %d has not ended. It fires when that has".formatted(due.lastRun())));
        } catch (RuntimeException e) {
            reportIfOverdue(due, "It is tried again and again: " + masked(due, e));
            throw Fault.isTemporary(e)
                    ? e
                    : new IllegalStateException("Schedule %d cannot fire: %s".formatted(due.id(), masked(due, e)));
        }
    }

    private void apply(
            Advance advance, ScheduleTable.Row due, Job job, Timetable timetable, BusinessCalendar calendar) {
        Instant at = advance.firing();
        if (at == null && advance.leftOut().isEmpty()) {
            table.postpone(due, advance.next());
            return;
        }
        if (at == null) {
            skip(due, advance.next(), advance.leftOut(), due.lastRun());
            return;
        }
        Firing firing = new Firing(due.id(), at.atZone(timetable.zone()), calendar);
        // Outside the try, because a calendar that fails is no reason to give up the date.
        Map<String, Object> values = firing.parameters(due.parameters());
        try {
            JobParameters parameters = firing.forLaunch(job, values, due.parameters(), timetable);
            if (!due.lastRunIsGoing()
                    && timetable.firesSeveralTimesOn(timetable.dateOf(at))
                    && followsRunByHand(due, parameters)) {
                return;
            }
            launcher.days().requireNotPassedOver(due.job(), parameters);
            long run = new Actor("schedule " + due.id(), false)
                    .does(() -> launcher.launch(job, parameters, id -> {
                        if (!table.fire(due, advance.next(), id, advance.leftOut())) {
                            throw Refusal.conflict("The firing has been taken, or its schedule changed or deleted");
                        }
                        Optional.ofNullable(due.deadline())
                                .ifPresent(deadline -> ownership.setDeadline(id, at, deadline));
                    }));
            log.info("Schedule {} started run {} of job '{}' for {}", due.id(), run, due.job(), firing.at());
        } catch (RuntimeException e) {
            // Any other failure may pass, as one of a file server does, and then the date can still be made up for.
            if (!(e instanceof Refusal
                    || e instanceof IllegalArgumentException
                    || Encoding.refusalIn(e).isPresent())) {
                throw e;
            }
            refused(due, advance, at, e);
        }
    }

    /**
     * A schedule that fires several times a day repeats its work, so a run by hand with the same parameters is like one more
     * firing. One that has ended takes no firing's place. One that is going becomes the last run, so that none overlaps it.
     */
    private boolean followsRunByHand(ScheduleTable.Row due, JobParameters ofFiring) {
        Optional<Long> going = keys.goingRunWithKey(due.job(), RunKey.withoutFiring(ofFiring));
        going.ifPresent(run -> {
            table.setLastRun(due, run);
            loop.wake();
        });
        return going.isPresent();
    }

    private void refused(ScheduleTable.Row due, Advance advance, Instant at, RuntimeException cause) {
        Long existing = null;
        if (cause instanceof Refusal refusal && refusal.kind() == Refusal.Kind.CONFLICT) {
            if (refusal.existingRun().isEmpty()) {
                // Another manager has taken the firing, or this one is full for now.
                reportIfOverdue(due, "It is tried again and again: " + masked(due, cause));
                return;
            }
            existing = refusal.existingRun().getAsLong();
        }
        List<LeftOut> leftOut = new ArrayList<>(advance.leftOut());
        Kind kind = existing == null ? Kind.REFUSED : Kind.ALREADY_RUN;
        leftOut.add(LeftOut.of(kind, at, at, "Not started: " + masked(due, cause), existing));
        // The next date follows this one's run, whoever has launched that.
        skip(
                due,
                advance.next(),
                leftOut,
                existing != null && Firing.namesADate(due.parameters()) ? existing : due.lastRun());
    }

    /** Does nothing if another manager has taken the firing. */
    private void skip(ScheduleTable.Row due, Instant next, List<LeftOut> leftOut, @Nullable Long lastRun) {
        if (table.skip(due, next, leftOut, lastRun)) {
            leftOut.stream()
                    .filter(left -> left.kind() != Kind.CLOSED)
                    .forEach(left -> log.warn("Schedule {} of job '{}': {}", due.id(), due.job(), left.reason()));
            if (!next.isAfter(due.readAt())) {
                loop.wake();
            }
        }
    }

    /** While dates are made up for, each is overdue only a minute after the run before it has started. */
    private void reportIfOverdue(ScheduleTable.Row due, String reason) {
        Instant limit = due.readAt().minus(OVERDUE);
        boolean isCatchingUp = Firing.namesADate(due.parameters())
                && due.lastStartedAt() != null
                && due.lastStartedAt().isAfter(limit);
        if (due.nextAt().isBefore(limit) && !isCatchingUp) {
            table.reportOverdue(due, reason);
        }
    }

    private String masked(ScheduleTable.Row due, RuntimeException failure) {
        return secrets.of(due.job())
                .plus(due.parameters())
                .text(Failure.of(failure).summary());
    }
}
