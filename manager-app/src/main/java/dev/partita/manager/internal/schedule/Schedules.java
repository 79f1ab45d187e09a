package dev.partita.manager.internal.schedule;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.ScheduleTable;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.RunControl;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.batch.core.job.Job;

/** What an operator can do to schedules. Each method throws a {@link Refusal} for bad input or an unknown id. */
public final class Schedules {

    private static final int MAX_SCHEDULES = 1_000;

    private final ScheduleTable table;
    private final RunControl runs;

    Schedules(Ledger ledger, RunControl runs) {
        this.table = ledger.schedules();
        this.runs = runs;
    }

    public List<Schedule> all() {
        return table.all().stream().map(Schedule::of).toList();
    }

    public Schedule one(long id) {
        return Schedule.of(row(id));
    }

    public Schedule create(String job, String cron, String zone, Map<String, Object> parameters) {
        Job found = runs.job(job);
        Timetable timetable = Timetable.of(cron, zone);
        Instant first = timetable.next(table.now());
        if (parameters.containsKey(Firing.SCHEDULE) || parameters.containsKey(Firing.TIME)) {
            throw Refusal.invalid(
                    "The parameters '%s' and '%s' are set by each firing".formatted(Firing.SCHEDULE, Firing.TIME));
        }
        runs.checkForLaterLaunch(found, new Firing(0, first.atZone(timetable.zone())).parameters(parameters));
        return one(table.add(job, cron.strip(), zone, parameters, first, MAX_SCHEDULES)
                .orElseThrow(
                        () -> Refusal.conflict("There are %d schedules, which is the limit".formatted(MAX_SCHEDULES))));
    }

    /** The runs that it has started are not affected. */
    public void delete(long id) {
        if (!table.delete(id)) {
            throw unknown(id);
        }
    }

    /** The firings that pass while a schedule is disabled are not made up for. */
    public void setEnabled(long id, boolean enabled) {
        ScheduleTable.Row row = row(id);
        table.setEnabled(id, enabled, Timetable.of(row.cron(), row.zone()).next(row.readAt()));
    }

    private ScheduleTable.Row row(long id) {
        return table.find(id).orElseThrow(() -> unknown(id));
    }

    private static Refusal unknown(long id) {
        return Refusal.notFound("There is no schedule " + id);
    }
}
