package dev.partita.internal.ledger.query;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.model.PartitionState;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.core.type.TypeReference;

/** Finds partitions for operators. Each query walks one index, and ends when its page is full. */
public final class PartitionSearch {

    /**
     * What to search for. A null component matches every partition.
     *
     * @param status as {@link PartitionState#shown()} gives it
     */
    public record Filter(
            @Nullable PartitionState status,
            @Nullable Label label,
            @Nullable Worker worker,
            @Nullable String name) {

        public static Filter of(@Nullable PartitionState status) {
            return new Filter(status, null, null, null);
        }

        /** Tells whether an item that was found still matches, now that parts of it may be masked. */
        public boolean matchesNameAndLabel(Item item) {
            if (name != null && !name.equals(item.name())) {
                return false;
            }
            if (label == null) {
                return true;
            }
            String value = item.labels().get(label.key());
            return value != null && (label.prefix() ? value.startsWith(label.value()) : value.equals(label.value()));
        }

        /** Returns the position from which the search continues after this item. */
        public Position positionOf(Item item) {
            return new Position(item.id(), label == null ? "" : item.labels().getOrDefault(label.key(), ""));
        }
    }

    /** @param prefix whether the value is only the start of those to find */
    public record Label(String key, String value, boolean prefix) {}

    /** @param anyAttempt whether earlier attempts count, and not only the last */
    public record Worker(String name, boolean anyAttempt) {}

    /** A place in a plan's results: they are in order of id, or by the label that was searched for and then by id. */
    public record Position(long id, String labelValue) {
        public static final Position START = new Position(0, "");
    }

    /** @param millis the time of the attempts that the counts are of */
    public record Item(
            long id,
            String name,
            PartitionState status,
            @Nullable String worker,
            int attempts,
            Map<String, String> labels,
            @Nullable String error,
            long readCount,
            long writeCount,
            @Nullable Instant startedAt,
            @Nullable Instant endedAt,
            long millis,
            @Nullable Long splitFrom,
            List<Long> splitInto) {}

    /**
     * @param parameters the job's, as the attempt had them; empty if they were not recorded
     * @param undo whether it ran the step's undo
     * @param undone whether a redo has taken its counts out of the partition's
     */
    public record Attempt(
            int number,
            String worker,
            @Nullable String version,
            @Nullable Outcome outcome,
            Instant startedAt,
            @Nullable Instant endedAt,
            Counts counts,
            long rollbacks,
            @Nullable String error,
            @Nullable String stackTrace,
            Map<String, String> parameters,
            boolean undo,
            boolean undone) {}

    // "offset 0" keeps the last attempt a lookup for each row of the page, and prevents a join that reads all attempts.
    private static final String ITEMS = """
            select part.id, name, state, attempts, labels::text, worker, error, started_at, ended_at, sums.counts, sums.millis,
                   split_from, coalesce(split_into, '{}') as split_into
            from (%s) part
            left join lateral (select * from partita_attempt where partition_id = part.id and number = attempts offset 0) last on true
            cross join lateral (select %s, coalesce(extract(epoch from sum(coalesce(ended_at, now()) - started_at)
                                                                       filter (where undone_counts is null)) * 1000, 0)::bigint as millis
                                from partita_attempt where partition_id = part.id) sums
            order by label, part.id
            """;

    private static final String WORKER = """
            (:worker::text is null
             or :worker in (select worker from partita_attempt where partition_id = id and (:anyAttempt or number = attempts) offset 0))
            """;

    /**
     * Reads the index on (state, id) once for each wanted state, so that each part comes in order of id and ends at the
     * limit. {@code state <> 'COMPLETED'} repeats that partial index's condition; without it the planner could not use
     * the index, and would walk the whole plan. The collation makes label values compare as in {@code partita_label}.
     */
    private static final String BY_STATE = """
            select part.*, '' as label from unnest(:states::text[]) as wanted,
                lateral (select * from partita_partition
                         where state = wanted and state <> 'COMPLETED' and id > greatest(:first, :after) and id <= :last and %s
                           and (:key::text is null or (labels ->> :key) collate "C" between :low and :high)
                         order by id limit :limit) part
            order by id limit :limit
            """.formatted(WORKER);

    // "state || ''" keeps this a walk along the primary key that ends at the limit. With the index on states, the
    // planner would read all matches and sort them.
    private static final String BY_ID = """
            select *, '' as label from partita_partition
            where id > greatest(:first, :after) and id <= :last and state || '' = any (:states)
            order by id limit :limit
            """;

    /**
     * This walks the index on workers until the page is full.
     * {@code offset 0} and {@code state || ''} keep the planner from starting at the partitions, or at the index on
     * states, and sorting all matches.
     */
    private static final String BY_WORKER = """
            select distinct on (partition_id) part.*, '' as label from partita_attempt attempt,
                lateral (select * from partita_partition
                         where id = partition_id and (:anyAttempt or attempts = attempt.number) and state || '' = any (:states) offset 0) part
            where partition_id > greatest(:first, :after) and partition_id <= :last and attempt.worker = :worker
            order by partition_id limit :limit
            """;

    /** No index has the names, so this reads the plan. A name is unique in it. */
    private static final String BY_NAME = """
        select *, '' as label from partita_partition
        where id > greatest(:first, :after) and id <= :last and name = :name and state || '' = any (:states) and %s
              and (:key::text is null or (labels ->> :key) collate "C" between :low and :high)
        limit 1
        """.formatted(WORKER);

    // This walks the labels' index in order. "offset 0" and "state || ''" keep the planner from starting at the
    // partitions, or at the index on states, and sorting all matches. The collation is that of the index, which could
    // otherwise not serve the range.
    private static final String BY_LABEL = """
            select part.*, value as label from partita_label label,
                lateral (select * from partita_partition where id = partition_id and state || '' = any (:states) and %s offset 0) part
            where label.plan_id = :plan and key = :key and value >= greatest(:low, :afterValue collate "C") and value <= :high
              and (value > :afterValue or partition_id > :after)
            order by value, partition_id limit :limit
            """.formatted(WORKER);

    private final Sql sql;

    public PartitionSearch(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    public List<Item> find(long plan, Filter filter, Position after, int limit) {
        Label label = filter.label();
        PartitionState status = filter.status();
        boolean fewHaveStatus = status != null
                && status != PartitionState.COMPLETED
                && (label == null || status != PartitionState.WAITING);
        String unlabelled = filter.worker() == null ? BY_ID : BY_WORKER;
        Worker worker = filter.worker();
        String source =
                filter.name() != null ? BY_NAME : fewHaveStatus ? BY_STATE : label == null ? unlabelled : BY_LABEL;
        String low = label == null ? "" : label.value();
        return items(sql.ofPlan(plan, ITEMS.formatted(source, PlanResults.SUMS))
                .param(
                        "states",
                        Stream.of(PartitionState.values())
                                .filter(state -> status == null || state.shown() == status)
                                .map(Enum::name)
                                .toArray(String[]::new))
                .param("name", filter.name(), Types.VARCHAR)
                .param("worker", worker == null ? null : worker.name(), Types.VARCHAR)
                .param("anyAttempt", worker != null && worker.anyAttempt())
                .param("key", label == null ? null : label.key(), Types.VARCHAR)
                .param("low", low)
                .param(
                        "high",
                        label != null && label.prefix() ? low + Character.toString(Character.MAX_CODE_POINT) : low)
                .param("after", after.id())
                .param("afterValue", after.labelValue())
                .param("limit", limit));
    }

    public Optional<Item> find(long id) {
        String source = "select *, '' as label from partita_partition where id = :id";
        return items(sql.of(ITEMS.formatted(source, PlanResults.SUMS)).param("id", id)).stream()
                .findFirst();
    }

    public List<Attempt> attempts(long partition) {
        return sql.of("""
                select number, worker, version, outcome, started_at, ended_at, rollbacks, error, stack_trace, undo,
                       coalesce(undone_counts, counts) as counts, undone_counts is not null as undone,
                       (select coalesce(jsonb_object_agg(parameter_name, coalesce(parameter_value, '')), '{}')
                        from BATCH_JOB_EXECUTION_PARAMS where job_execution_id = attempt.job_execution_id) as parameters
                from partita_attempt attempt where partition_id = :id order by number
                """)
                .param("id", partition)
                .query((row, n) -> new Attempt(
                        row.getInt("number"),
                        row.getString("worker"),
                        row.getString("version"),
                        row.getString("outcome") == null ? null : Outcome.valueOf(row.getString("outcome")),
                        Sql.instant(row, "started_at"),
                        Sql.optionalInstant(row, "ended_at"),
                        Sql.counts(row, "counts"),
                        row.getLong("rollbacks"),
                        row.getString("error"),
                        row.getString("stack_trace"),
                        Sql.JSON.readerForMapOf(String.class).readValue(row.getString("parameters")),
                        row.getBoolean("undo"),
                        row.getBoolean("undone")))
                .list();
    }

    private static List<Item> items(JdbcClient.StatementSpec query) {
        return query.query((row, n) -> {
                    String labels = row.getString("labels");
                    Counts counts = Sql.counts(row, "counts");
                    return new Item(
                            row.getLong("id"),
                            row.getString("name"),
                            PartitionState.valueOf(row.getString("state")).shown(),
                            row.getString("worker"),
                            row.getInt("attempts"),
                            labels == null
                                    ? Map.of()
                                    : Sql.JSON.readValue(labels, new TypeReference<TreeMap<String, String>>() {}),
                            row.getString("error"),
                            counts.read(),
                            counts.written(),
                            Sql.optionalInstant(row, "started_at"),
                            Sql.optionalInstant(row, "ended_at"),
                            row.getLong("millis"),
                            row.getObject("split_from", Long.class),
                            List.of((Long[]) row.getArray("split_into").getArray()));
                })
                .list();
    }
}
