package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import java.util.Optional;

/**
 * The executions that stock Spring Batch left unfinished in a job instance. No statement has an effect once the
 * instance has become a run. All join the caller's transaction on the JobRepository's DataSource.
 */
public final class StockExecutions {

    private static final String JOBS = """
            with jobs as materialized (
                select job_execution_id as id, status from BATCH_JOB_EXECUTION
                where job_instance_id = :instance and not exists (select from partita_run where id = :instance))
            """;

    private static final String FAIL = """
            set status = 'FAILED', exit_code = 'FAILED', version = version + 1,
                exit_message = coalesce(nullif(exit_message, ''), :reason),
                end_time = coalesce(end_time, greatest(last_updated, localtimestamp))
            where job_execution_id = any (array(select id from jobs))
              and status in ('STARTING', 'STARTED', 'STOPPING', 'UNKNOWN')
            """;

    private final Sql sql;

    public StockExecutions(LedgerSql ledger) {
        this.sql = ledger.joined();
    }

    /** Describes an execution whose process may be alive, or whose last commit is not known. */
    public Optional<String> inDoubt(long instance) {
        // "offset 0" keeps the subquery a lookup for each job execution, and prevents a read of all step executions.
        return sql.of(JOBS + """
                select 'its job execution ' || id || ' is ' || status from jobs
                where status in ('STARTING', 'STARTED', 'STOPPING', 'UNKNOWN')
                union all
                select 'its step ''' || step_name || ''' is ' || step.status
                from jobs, lateral (select step_name, status from BATCH_STEP_EXECUTION
                                    where job_execution_id = jobs.id and status in ('STARTED', 'STOPPING', 'UNKNOWN') offset 0) step
                limit 1
                """)
                .param("instance", instance)
                .query(String.class)
                .optional();
    }

    /**
     * Marks the unfinished executions as FAILED. It also raises their versions, so that a process that is still alive
     * fails at its next update.
     */
    public void failUnended(long instance, String reason) {
        sql.of(JOBS + ", steps as (update BATCH_STEP_EXECUTION %1$s) update BATCH_JOB_EXECUTION %1$s".formatted(FAIL))
                .param("instance", instance)
                .param("reason", reason)
                .update();
    }
}
