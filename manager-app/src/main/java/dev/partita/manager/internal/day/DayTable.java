package dev.partita.manager.internal.day;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.batch.core.BatchStatus;

/** The days of jobs. A trigger keeps each day's status that of its run. Statements join the caller's transaction. */
public final class DayTable {

    /**
     * A day with what only its run knows.
     *
     * @param purged whether the ledger no longer has the run, or never had it
     */
    public record Shown(String job, Day day, boolean waiting, boolean late, boolean purged) {}

    private final Sql sql;

    public DayTable(LedgerSql ledger) {
        this.sql = ledger.joined();
    }

    /** Makes all who decide or change what days are built on take turns, until the transaction ends. */
    void lock() {
        sql.of("select pg_advisory_xact_lock(hashtext('partita days'))").query().listOfRows();
    }

    public NavigableMap<LocalDate, Day> of(String job) {
        NavigableMap<LocalDate, Day> days = new TreeMap<>();
        sql.of("select * from partita_day where job = ?")
                .param(job)
                .query((row, n) -> day(row))
                .list()
                .forEach(day -> days.put(day.date(), day));
        return days;
    }

    public boolean isPassedOver(String job, LocalDate date) {
        return sql.of(
                        "select exists (select from partita_day where job = ? and day = ? and passed_over_for is not null)")
                .params(job, date)
                .query(Boolean.class)
                .single();
    }

    Map<Long, Day> ofRuns(List<Long> runs) {
        return sql
                .of("select * from partita_day where run_id = any (:runs)")
                .param("runs", runs.toArray(Long[]::new))
                .query((row, n) -> Map.entry(row.getLong("run_id"), day(row)))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public List<Shown> between(Collection<String> jobs, LocalDate from, LocalDate to) {
        // "offset 0" keeps each job a range of the primary key, and each run a lookup.
        return sql.of("""
                select own.*, waiting_since is not null as waiting, late, run.id is null and run_id is not null as purged
                from unnest(:jobs::text[]) name
                     cross join lateral (select * from partita_day where job = name and day between :from and :to offset 0) own
                     left join lateral (select id, waiting_since, late from partita_run where id = run_id offset 0) run on true
                """)
                .param("jobs", jobs.toArray(String[]::new))
                .param("from", from)
                .param("to", to)
                .query((row, n) -> new Shown(
                        row.getString("job"),
                        day(row),
                        row.getBoolean("waiting"),
                        row.getBoolean("late"),
                        row.getBoolean("purged")))
                .list();
    }

    /** Makes a run that is being launched or restarted the day's. It is not stale for what a run that it replaces has used. */
    void setRun(String job, LocalDate date, long run) {
        sql.of("""
                insert into partita_day as own (job, day, run_id, status) values (?, ?, ?, 'STARTED')
                on conflict (job, day) do update
                set run_id = excluded.run_id, status = 'STARTED', passed_over_for = null,
                    begun = own.begun and own.run_id = excluded.run_id,
                    stale_after = case when own.run_id = excluded.run_id then own.stale_after end
                """).params(job, date, run).update();
    }

    void setBegun(long run) {
        sql.of("update partita_day set begun = true where run_id = ? and not begun")
                .param(run)
                .update();
    }

    /** A day that is stale keeps its first cause, so that a backfill of old days does not rewrite all later ones for each. */
    void markStale(String job, Set<LocalDate> dates, String after) {
        sql.of("update partita_day set stale_after = ? where job = ? and day = any (?::date[]) and stale_after is null")
                .params(after, job, texts(dates))
                .update();
    }

    /** Call it when all of the run's work is to be done anew. */
    public void clearStale(long run) {
        sql.of("update partita_day set stale_after = null where run_id = ?")
                .param(run)
                .update();
    }

    public void passOver(String job, Collection<LocalDate> dates, String reason) {
        sql.of("""
                insert into partita_day (job, day, passed_over_for) select ?, unnest(?::date[]), ?
                on conflict (job, day) do update set passed_over_for = excluded.passed_over_for
                """).params(job, texts(dates), reason).update();
    }

    /** Returns the parameter's value in each of the job's instances that is newer than all its days' runs. */
    Map<Long, String> valuesOfUnrecordedRuns(String job, String parameter) {
        // "|| ''" prevents a read of all of the job's instances by their name, and "+ 0" one of all jobs' days.
        return sql
                .of("""
                select job_instance_id, parameter_value
                from BATCH_JOB_INSTANCE instance,
                     lateral (select max(job_execution_id + 0) as id from BATCH_JOB_EXECUTION
                              where job_instance_id = instance.job_instance_id) execution,
                     lateral (select parameter_value from BATCH_JOB_EXECUTION_PARAMS
                              where job_execution_id = execution.id and parameter_name = :parameter
                                and parameter_value is not null offset 0) parameter
                where job_name || '' = :job
                  and job_instance_id > (select coalesce(max(run_id + 0), -1) from partita_day where job = :job)
                """)
                .param("job", job)
                .param("parameter", parameter)
                .query((row, n) -> Map.entry(row.getLong(1), row.getString(2)))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /**
     * Records runs that were launched while the job had no day. Of several for one day, one that has done the work, or is doing
     * it, counts. A run that has been purged counts as completed, as it does for its key.
     */
    public void addEarlierRuns(String job, Map<Long, LocalDate> runs) {
        sql.of("""
                insert into partita_day as own (job, day, run_id, status, begun)
                select distinct on (day) :job, day, run_id, status, begun
                from (select day::date, run_id,
                             coalesce((select status from partita_run where id = run_id),
                                      (select status from BATCH_JOB_EXECUTION where job_instance_id = run_id
                                       order by job_execution_id + 0 desc limit 1), 'COMPLETED') as status,
                             not exists (select from partita_run where id = run_id and waiting_since is not null) as begun
                      from (select key::bigint as run_id, value as day from jsonb_each_text(:runs::jsonb)) given) earlier
                where not exists (select from partita_day where run_id = earlier.run_id)
                order by day, status in ('FAILED', 'STOPPED', 'ABANDONED'), run_id desc
                on conflict (job, day) do update set run_id = excluded.run_id, status = excluded.status, begun = excluded.begun
                where own.run_id is null or own.status in ('FAILED', 'STOPPED', 'ABANDONED')
                """)
                .param("job", job)
                .param("runs", Sql.JSON.writeValueAsString(runs))
                .update();
    }

    private static String[] texts(Collection<LocalDate> dates) {
        return dates.stream().map(LocalDate::toString).toArray(String[]::new);
    }

    private static Day day(ResultSet row) throws SQLException {
        String status = row.getString("status");
        return new Day(
                row.getObject("day", LocalDate.class),
                row.getObject("run_id", Long.class),
                status == null ? null : BatchStatus.valueOf(status),
                row.getBoolean("begun"),
                row.getString("passed_over_for"),
                row.getString("stale_after"));
    }
}
