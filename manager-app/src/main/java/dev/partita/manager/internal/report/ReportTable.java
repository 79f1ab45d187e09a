package dev.partita.manager.internal.report;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.secret.Mask;
import dev.partita.manager.internal.failover.Adopter;
import java.util.List;
import org.springframework.util.StringUtils;

/** Reads who has executed a run, and what has interrupted it. */
public final class ReportTable {

    private final Sql sql;

    public ReportTable(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    /** Of a job execution from before epochs were recorded, only what Spring Batch stores is known. */
    List<Report.Execution> executionsOf(long run, Mask mask) {
        return sql.of("""
                with taken as (
                    select job_execution_id, epoch, coalesce(at, create_time) as at, actor, manager, epoch.version, status, exit_message,
                           coalesce(cause, case when lag(job_execution_id) over in_order is null then 'LAUNCH'
                                                when lag(exit_message) over in_order = :adopted then 'ADOPTION'
                                                else 'RESTART' end) as cause
                    from (select * from BATCH_JOB_EXECUTION where job_instance_id = :run offset 0) execution
                         left join (select * from partita_epoch where run_id = :run offset 0) epoch using (job_execution_id)
                    window in_order as (order by job_execution_id, epoch))
                select *, lead(cause) over (order by job_execution_id, epoch) as next from taken order by job_execution_id, epoch
                """)
                .param("run", run)
                .param("adopted", Adopter.REASON)
                .query((row, n) -> {
                    String outcome = switch (String.valueOf(row.getString("next"))) {
                        case "TURN" -> "WAITED";
                        case "ADOPTION" -> "INTERRUPTED";
                        default -> row.getString("status").replace("STARTING", "STARTED");
                    };
                    String message = outcome.equals("WAITED") ? null : row.getString("exit_message");
                    return new Report.Execution(
                            Sql.instant(row, "at"),
                            row.getString("cause"),
                            row.getString("actor"),
                            row.getString("manager"),
                            row.getString("version"),
                            outcome,
                            StringUtils.hasText(message)
                                    ? mask.text(message).lines().findFirst().orElse("")
                                    : null);
                })
                .list();
    }

    /** Returns the earliest attempts that did not complete, in all plans that the run has had. It reads all its attempts. */
    List<Report.Interruption> interruptedAttemptsOf(long run, int limit, Mask mask) {
        return sql.of("""
                select *, (select name from partita_partition where id = partition_id)
                from (select step, attempt.* from partita_plan plan,
                          lateral (select partition_id, ended_at, worker, outcome, error from partita_attempt
                                   where partition_id between plan.id * :perPlan and (plan.id + 1) * :perPlan - 1
                                     and outcome <> 'COMPLETED' offset 0) attempt
                      where run_id = :run order by ended_at limit :limit) earliest
                """)
                .param("run", run)
                .param("perPlan", PartitionIds.of(1, 0))
                .param("limit", limit)
                .query((row, n) -> new Report.Interruption(
                        Sql.instant(row, "ended_at"),
                        mask.text(row.getString("step")),
                        mask.text(row.getString("name")),
                        row.getString("worker"),
                        row.getString("outcome"),
                        mask.text(row.getString("error"))))
                .list();
    }

    List<String> workerVersionsOf(long run) {
        return sql.of("""
                select distinct version from partita_plan plan,
                    lateral (select version from partita_plan_version where plan_id = plan.id offset 0) own
                where run_id = ? order by version
                """).param(run).query((row, n) -> row.getString(1)).list();
    }
}
