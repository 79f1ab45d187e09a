package dev.partita.internal.ledger.query;

import dev.partita.internal.ledger.sql.Sql;
import java.util.List;

/** Counts of the whole cluster's work, for metrics. The cost depends on neither the plans' sizes nor the history. */
public final class ClusterCounts {

    /** @param waiting without those of paused and stopping runs, which more workers would not help */
    public record Pool(String name, long waiting, long running) {}

    /** @param unowned the active runs whose manager is not up */
    public record Runs(long active, long unowned, long overdueSchedules) {}

    private final Sql sql;

    public ClusterCounts(Sql sql) {
        this.sql = sql;
    }

    public List<Pool> pools() {
        // Each "offset 0" makes the query start from the open plans, and prevents a read of all runs or all tallies.
        return sql.of("""
                select pool as name,
                    coalesce(sum(partitions) filter (where tally.state in ('WAITING', 'QUEUED', 'RETURNED') and plan.state = 'OPEN' and going), 0) as waiting,
                    coalesce(sum(partitions) filter (where tally.state = 'RUNNING'), 0) as running
                from partita_plan plan,
                    lateral (select status = 'STARTED' and not paused as going from partita_run where id = plan.run_id offset 0) run,
                    lateral (select state, partitions from partita_tally where plan_id = plan.id offset 0) tally
                where plan.state in ('OPEN', 'HALTING')
                group by pool
                """)
                .query((row, n) -> new Pool(row.getString(1), row.getLong(2), row.getLong(3)))
                .list();
    }

    public Runs runs() {
        return sql.of("""
                select count(*), count(*) filter (where not exists (select from partita_node where id = run.owner and status = 'UP')),
                    (select count(*) from partita_schedule where enabled and next_at < now() - interval '1 minute')
                from partita_run run where ended_at is null
                """)
                .query((row, n) -> new Runs(row.getLong(1), row.getLong(2), row.getLong(3)))
                .single();
    }
}
