package dev.partita.manager.internal.schedule;

import dev.partita.BusinessCalendar;
import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.ScheduleTable;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.manager.internal.launch.LaunchParameters;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.RunControl;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import dev.partita.manager.internal.run.StartupLaunches;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;

/**
 * Starts the runs of schedules that are due. Every manager tries to. One transaction creates the run and advances the
 * schedule, so each firing starts at most one run, even if managers race or die.
 */
final class Scheduler {

    private static final Logger log = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final ScheduleTable table;
    private final JobCatalog catalog;
    private final RunControl runs;
    private final StartupLaunches startup;
    private final Calendars calendars;
    private final JobRules rules;

    Scheduler(
            Ledger ledger,
            JobCatalog catalog,
            RunControl runs,
            StartupLaunches startup,
            Calendars calendars,
            JobRules rules) {
        this.rules = rules;
        this.calendars = calendars;
        this.table = ledger.schedules();
        this.catalog = catalog;
        this.runs = runs;
        this.startup = startup;
    }

    BackgroundLoop loop() {
        return BackgroundLoop.every(INTERVAL, "scheduler", this::fireAllThatAreDue);
    }

    /**
     * A schedule that cannot fire now, for example because its job's validator cannot reach a database, must not block
     * the others.
     */
    private void fireAllThatAreDue() {
        if (!startup.allowOtherWork()) {
            return;
        }
        RuntimeException failure = null;
        for (ScheduleTable.Row due : table.due()) {
            try {
                catalog.find(due.job()).ifPresent(job -> fire(due, job));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void fire(ScheduleTable.Row due, Job job) {
        Timetable timetable = Timetable.of(due.cron(), due.zone());

        Instant next = timetable.next(due.readAt());
        if (due.lastStatus() != null
                && due.lastStatus().isRunning()
                && !rules.of(due.job()).isOneAtATime()) {
            skip(due, next, "Skipped, because run %d had not ended".formatted(due.lastRun()));
            return;
        }
        try {
            BusinessCalendar calendar = calendars.named(due.calendar());
            Optional<Instant> at = timetable.latestOnBusinessDay(due.nextAt(), due.readAt(), calendar);
            if (at.isEmpty()) {
                table.skip(
                        due,
                        next,
                        "Skipped, because %s is no business day"
                                .formatted(LocalDate.ofInstant(due.nextAt(), timetable.zone())));
                return;
            }
            Firing firing = new Firing(due.id(), at.get().atZone(timetable.zone()), calendar);
            long run = runs.launch(job, LaunchParameters.fromJson(job, firing.parameters(due.parameters())), id -> {
                if (!table.fire(due, next, id)) {
                    throw Refusal.conflict("The firing has been taken, or its schedule changed or deleted");
                }
            });
            log.info("Schedule {} started run {} of job '{}' for {}", due.id(), run, due.job(), firing.at());
        } catch (RuntimeException e) {
            if (Fault.isTemporary(e)) {
                throw e;
            }
            skip(due, next, "Not started: " + Failure.of(e).summary());
        }
    }

    /** Does nothing if another manager has taken the firing. */
    private void skip(ScheduleTable.Row due, Instant next, String reason) {
        if (table.skip(due, next, reason)) {
            log.warn("Schedule {} of job '{}': {}", due.id(), due.job(), reason);
        }
    }
}
