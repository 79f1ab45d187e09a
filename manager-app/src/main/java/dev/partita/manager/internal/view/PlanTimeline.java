package dev.partita.manager.internal.view;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.secret.Mask;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which worker ran a plan's partitions, and when. For a large plan it reads an even sample, plus the partitions that
 * are running, failed, returned, slowest or were taken over.
 */
public final class PlanTimeline {

    private static final int SAMPLE = 500;
    private static final int NOTABLE = 100;
    private static final int SLOWEST = 10;
    private static final int ATTEMPTS = 10;

    /**
     * No index finds slow or lost attempts, so looking for them reads the whole plan. Larger plans skip that search.
     */
    private static final int MAX_SEARCHED = 100_000;

    /**
     * One attempt.
     *
     * @param outcome null while it runs
     * @param until its end, or the database's time now while it runs
     * @param sampled false if it is here only because it stands out
     */
    public record Span(
            long partition,
            String name,
            int attempt,
            String worker,
            @Nullable Outcome outcome,
            Instant startedAt,
            Instant until,
            boolean sampled) {}

    /**
     * @param oneIn 1 if every partition is here
     * @param outliers whether the slowest partitions, and those taken over, were looked for outside the sample
     * @param spans in the order of their starts
     */
    public record Sample(long oneIn, boolean outliers, List<Span> spans) {}

    private final Sql sql;

    public PlanTimeline(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    public Sample sample(long plan, Mask mask) {
        long size = PlanMap.sizeOf(sql, plan);
        long stride = Math.max(1, (size + SAMPLE - 1) / SAMPLE);
        boolean outliers = size <= MAX_SEARCHED;
        // "state <> 'COMPLETED'" repeats the condition of the partial index on states. Without it the planner could not
        // use that index, and would read the whole plan.
        List<Span> spans = sql.ofPlan(plan, """
                with chosen as (
                    select generate_series(:first::bigint + 1, :first + :size, :stride::bigint) as id
                    union
                    select id from unnest(array['RUNNING', 'FAILED', 'RETURNED']) as wanted,
                        lateral (select id from partita_partition
                                 where state = wanted and state <> 'COMPLETED' and id between :first and :last
                                 order by id limit :notable) part
                    union
                    (select partition_id from partita_attempt
                     where :outliers and partition_id between :first and :last and outcome = 'LOST' limit :notable)
                    union
                    (select partition_id from partita_attempt
                     where :outliers and partition_id between :first and :last
                     order by coalesce(ended_at, now()) - started_at desc limit :slowest))
                select id, (select name from partita_partition where id = chosen.id), number, worker, outcome, started_at,
                       coalesce(ended_at, greatest(now(), started_at)) as until, (id - :first - 1) % :stride = 0 as sampled
                from chosen,
                    lateral (select * from partita_attempt where partition_id = chosen.id order by number desc limit :attempts) attempt
                order by started_at, id
                """)
                .param("size", size)
                .param("stride", stride)
                .param("outliers", outliers)
                .param("notable", NOTABLE)
                .param("slowest", SLOWEST)
                .param("attempts", ATTEMPTS)
                .query((row, n) -> new Span(
                        row.getLong("id"),
                        mask.text(row.getString("name")),
                        row.getInt("number"),
                        row.getString("worker"),
                        row.getString("outcome") == null ? null : Outcome.valueOf(row.getString("outcome")),
                        Sql.instant(row, "started_at"),
                        Sql.instant(row, "until"),
                        row.getBoolean("sampled")))
                .list();
        return new Sample(stride, outliers, spans);
    }
}
