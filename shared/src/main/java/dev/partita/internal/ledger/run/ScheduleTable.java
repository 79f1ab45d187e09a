package dev.partita.internal.ledger.run;

import dev.partita.internal.ledger.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.DeserializationFeature;

/**
 * Schedules. To fire one, a manager must advance its {@code next_at} from the value it has read, so only one succeeds.
 */
public final class ScheduleTable {

    /**
     * @param lastStatus the status of the last run, unless there is none or it has been purged
     * @param lastSkip why the last firing started no run
     * @param readAt the database's time
     */
    public record Row(
            long id,
            String job,
            String cron,
            String zone,
            @Nullable String calendar,
            @Nullable Duration deadline,
            Map<String, Object> parameters,
            boolean enabled,
            Instant nextAt,
            @Nullable Long lastRun,
            @Nullable BatchStatus lastStatus,
            @Nullable String lastSkip,
            Instant readAt) {}

    /** What an operator gives. */
    public record Definition(
            String job,
            String cron,
            String zone,
            @Nullable String calendar,
            @Nullable Duration deadline,
            Map<String, Object> parameters) {}

    /** A firing that has started no run. Its event has the type {@code schedule.refused} or {@code schedule.missed}. */
    public record Lapse(String type, Instant at, String reason) {
        public static Lapse refused(Instant at, String reason) {
            return new Lapse("schedule.refused", at, reason);
        }

        public static Lapse missed(Instant at, String reason) {
            return new Lapse("schedule.missed", at, reason);
        }
    }

    private static final String SELECT = """
            select *, (select status from partita_run where id = last_run) as last_status, now() from partita_schedule
            """;

    private final Sql sql;
    private final Sql joined;

    public ScheduleTable(Sql sql, Sql joined) {
        this.sql = sql;
        this.joined = joined;
    }

    public Instant now() {
        return sql.of("select now()").query((row, n) -> Sql.instant(row, "now")).single();
    }

    public List<Row> all() {
        return sql.of(SELECT + "order by id").query(ScheduleTable::row).list();
    }

    public Optional<Row> find(long id) {
        return sql.of(SELECT + "where id = :id")
                .param("id", id)
                .query(ScheduleTable::row)
                .optional();
    }

    public List<Row> due() {
        return sql.of(SELECT + "where enabled and next_at <= now() order by next_at")
                .query(ScheduleTable::row)
                .list();
    }

    /** Returns the new schedule's id, unless there are {@code limit} already. */
    public Optional<Long> add(Definition definition, Instant first, int limit) {
        // "id > 0" is always true. It lets the count use the primary key, and prevents a sequential scan, which the
        // ledger's sessions have switched off.
        return defining(definition, first, """
                insert into partita_schedule (job, cron, zone, calendar, deadline_millis, parameters, next_at)
                select :job, :cron, :zone, :calendar, :deadline, :parameters, :first
                where (select count(*) from partita_schedule where id > 0) < :limit
                returning id
                """)
                .param("limit", limit)
                .query(Long.class)
                .optional();
    }

    /** Returns false if there is no such schedule. */
    public boolean replace(long id, Definition definition, Instant first) {
        return defining(definition, first, """
                update partita_schedule
                set job = :job, cron = :cron, zone = :zone, calendar = :calendar, deadline_millis = :deadline,
                    parameters = :parameters,
                    next_at = case when cron = :cron and zone = :zone then next_at else :first end
                where id = :id
                """).param("id", id).update() == 1;
    }

    public boolean delete(long id) {
        return sql.of("delete from partita_schedule where id = :id")
                        .param("id", id)
                        .update()
                == 1;
    }

    /** Enables or disables a schedule. One that was disabled next fires no earlier than {@code next}. */
    public void setEnabled(long id, boolean enabled, Instant next) {
        sql.of("""
                update partita_schedule set enabled = :enabled, next_at = case when enabled then next_at else greatest(next_at, :next) end
                where id = :id
                """)
                .param("id", id)
                .param("enabled", enabled)
                .param("next", next.atOffset(ZoneOffset.UTC))
                .update();
    }

    /**
     * Records a firing in the transaction that launches its run. Returns false if the schedule has meanwhile been
     * fired, disabled or deleted, and that transaction must then roll back.
     */
    public boolean fire(Row due, Instant next, long run, List<Lapse> earlier) {
        return change(joined, "next_at = :next, last_run = :run, last_skip = null", "true", due, earlier)
                .param("next", next.atOffset(ZoneOffset.UTC))
                .param("run", run)
                .query(Boolean.class)
                .single();
    }

    public boolean skip(Row due, Instant next, String reason, List<Lapse> lapses) {
        return change(sql, "next_at = :next, last_skip = :reason", "true", due, lapses)
                .param("next", next.atOffset(ZoneOffset.UTC))
                .param("reason", reason)
                .query(Boolean.class)
                .single();
    }

    /** Reports once that a firing is overdue. It stays due. */
    public boolean reportOverdue(Row due, Lapse lapse) {
        return change(sql, "reported_missed = next_at", "reported_missed is distinct from next_at", due, List.of(lapse))
                .query(Boolean.class)
                .single();
    }

    private JdbcClient.StatementSpec defining(Definition definition, Instant first, String statement) {
        return sql.of(statement)
                .param("job", definition.job())
                .param("cron", definition.cron().strip())
                .param("zone", definition.zone())
                .param("calendar", definition.calendar(), Types.VARCHAR)
                .param(
                        "deadline",
                        definition.deadline() == null
                                ? null
                                : definition.deadline().toMillis(),
                        Types.BIGINT)
                .param("parameters", Sql.JSON.writeValueAsString(definition.parameters()))
                .param("first", first.atOffset(ZoneOffset.UTC));
    }

    /** Changes a schedule that is still due at the time that was read, and stores the events with that. */
    private static JdbcClient.StatementSpec change(
            Sql on, String changes, String condition, Row due, List<Lapse> lapses) {
        return on.of("""
                with changed as (update partita_schedule set %s where id = :id and next_at = :due and enabled and %s returning *),
                events as (
                    insert into partita_event (type, data)
                    select type, jsonb_build_object('id', id, 'job', job, 'scheduledAt', at, 'reason', reason)
                    from changed, json_to_recordset(:lapses::json) as lapse (type text, at text, reason text))
                select exists (select from changed)
                """.formatted(changes, condition))
                .param("id", due.id())
                .param("due", due.nextAt().atOffset(ZoneOffset.UTC))
                .param("lapses", Sql.JSON.writeValueAsString(lapses));
    }

    private static Row row(ResultSet row, int number) throws SQLException {
        String status = row.getString("last_status");
        Long deadline = row.getObject("deadline_millis", Long.class);
        return new Row(
                row.getLong("id"),
                row.getString("job"),
                row.getString("cron"),
                row.getString("zone"),
                row.getString("calendar"),
                deadline == null ? null : Duration.ofMillis(deadline),
                Sql.JSON
                        .readerForMapOf(Object.class)
                        .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                        .readValue(row.getString("parameters")),
                row.getBoolean("enabled"),
                Sql.instant(row, "next_at"),
                row.getObject("last_run", Long.class),
                status == null ? null : BatchStatus.valueOf(status),
                row.getString("last_skip"),
                Sql.instant(row, "now"));
    }
}
