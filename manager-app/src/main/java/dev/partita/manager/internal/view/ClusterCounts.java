package dev.partita.manager.internal.view;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts of the whole cluster's work, for metrics. The cost depends on neither the plans' sizes nor the history. */
public final class ClusterCounts {

    /**
     * A pool's work and its workers.
     *
     * @param slotsWanted how many slots its runs could use now, under their caps, those in use included
     * @param waiting without those of paused and stopping runs, which more workers would not help
     * @param workers those that are up and not draining, whose slots are {@code slots}
     */
    public record PoolView(String name, long slotsWanted, long waiting, long running, long workers, long slots) {}

    /** @param ageSeconds of its oldest run that has not ended, or 0 */
    public record Job(
            String name, long ageSeconds, @Nullable Instant lastSuccess) {}

    /** @param unowned the active runs whose manager is not up */
    public record Runs(
            long active, long unowned, long late, long withoutVersion, long overdueSchedules, long undeliveredEvents) {}

    private final Sql sql;

    public ClusterCounts(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    /** Returns the default pool, and every other that has work or workers. */
    public List<PoolView> pools() {
        // Each "offset 0" makes the query start from the open plans, and prevents a read of all runs or all tallies.
        return sql.of("""
            with plans as (
                select pool, running, case when plan.state = 'OPEN' and going then not_started else 0 end as waiting,
                       coalesce(max_concurrency, (policy::json #>> '{placement,maxConcurrency}')::bigint) as cap,
                       (policy::json #>> '{placement,maxWorkers}')::bigint
                           * (select max(slots) from partita_node where id > '' and status = 'UP' and pool = plan.pool) as most
                from partita_plan plan,
                     lateral (select status = 'STARTED' and not paused as going, max_concurrency
                              from partita_run where id = plan.run_id offset 0) run,
                     lateral (select coalesce(sum(partitions) filter (where state in ('WAITING', 'QUEUED', 'RETURNED')), 0) as not_started,
                                     coalesce(sum(partitions) filter (where state = 'RUNNING'), 0) as running
                              from partita_tally where plan_id = plan.id offset 0) tally
                where plan.state in ('OPEN', 'HALTING')),
            parts (name, wanted, waiting, running, workers, slots) as (
                select pool, greatest(running, least(running + waiting, cap, most)), waiting, running, 0, 0 from plans
                union all
                select pool, 0, 0, 0, 1, slots from partita_node where id > '' and status = 'UP' and pool is not null and not draining
                union all
                select 'default', 0, 0, 0, 0, 0)
            select name, sum(wanted) as slots_wanted, sum(waiting) as waiting, sum(running) as running,
                   sum(workers) as workers, sum(slots) as slots
            from parts group by name order by name collate "C"
            """).query(PoolView.class).list();
    }

    /** A job's last success is looked for among the 20 completed runs that were launched last. */
    public List<Job> jobs(List<String> names) {
        // "between name and name" and the order keep this a walk back through the index on (job, id), as in RunTable.
        return sql.of("""
                with ages as materialized (select job, max(now() - started_at) as age from partita_run where ended_at is null group by job)
                select name, coalesce((select extract(epoch from age)::bigint from ages where job = name), 0) as age_seconds,
                   (select max(ended_at) from (select ended_at from partita_run
                                                where job between name and name and status = 'COMPLETED'
                                                order by job desc, id desc limit 20) latest) as last_success
                from unnest(?::text[]) name
                """).param(names.toArray(String[]::new)).query(Job.class).list();
    }

    public Runs runs() {
        return sql.of("""
                select count(*), count(*) filter (where waiting_since is null and not exists (select from partita_node where id = run.owner and status = 'UP')),
                    count(*) filter (where late),
                    count(*) filter (where pinned_version is not null
                        and exists (select from partita_plan where run_id = run.id and state = 'OPEN' and pinned)
                        and not exists (select from partita_node where status = 'UP' and pool is not null and version = pinned_version)),
                    (select count(*) from partita_schedule where enabled and next_at < now() - interval '1 minute'),
                    (select count(*) from partita_delivery where id > 0 and error is not null)
                from partita_run run where ended_at is null
                """)
                .query((row, n) -> new Runs(
                        row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5), row.getLong(6)))
                .single();
    }
}
