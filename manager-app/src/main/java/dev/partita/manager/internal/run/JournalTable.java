package dev.partita.manager.internal.run;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.OwnershipToken;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/** The journal of a run's flow: the executions of its steps, and the answers of its deciders. */
public final class JournalTable {

    public sealed interface Row {}

    /**
     * One execution of a step on a manager.
     *
     * @param visit its key in the journal
     * @param handedOver whether it was cut off because its manager was lost or shut down, or has been reopened
     * @param beginsCorrection whether its step is the first that has been reopened since the run last completed
     * @param leftResults whether it has completed or committed, and no undo has been ordered for that since
     * @param childRun the run that it launched, if it is a JobStep
     */
    public record Execution(
            long id,
            String name,
            String visit,
            long jobExecutionId,
            BatchStatus status,
            boolean handedOver,
            boolean reopened,
            boolean beginsCorrection,
            boolean leftResults,
            @Nullable Long childRun)
            implements Row {}

    public record Answer(String name, String visit, String answer) implements Row {}

    private final Sql sql;

    public JournalTable(LedgerSql ledger) {
        this.sql = ledger.joined();
    }

    /** Returns the rows in the order in which they were made. */
    public List<Row> of(long run) {
        // "offset 0" makes the query start from the run's own steps, and prevents a read of all step executions.
        return sql.of("""
                select own.step_execution_id as step, 0 as decision, step_name as name, visit, null as answer,
                       job_execution_id, status, handed_over or reopened as handed_over, reopened,
                       own.step_execution_id = (select corrected_from from partita_run where id = :run) as begins_correction,
                       case when reopened then outdated else status = 'COMPLETED' or commit_count > 0 end as left_results, child_run
                from partita_step own,
                     lateral (select step_name, job_execution_id, status, commit_count from BATCH_STEP_EXECUTION
                              where step_execution_id = own.step_execution_id offset 0) execution
                where run_id = :run
                union all
                select after_step, id, name, visit, answer, null, null, null, null, null, null, null from partita_decision
                where run_id = :run and answer is not null
                order by step, decision
                """).param("run", run).query(JournalTable::row).list();
    }

    public void add(OwnershipToken token, Answer answer) {
        sql.of("""
                with again as (update partita_decision set answer = :answer where run_id = :run and visit = :visit and answer is null returning id)
                insert into partita_decision (run_id, after_step, name, visit, answer)
                select :run, coalesce(max(step_execution_id), 0), :name, :visit, :answer from partita_step where run_id = :run
                having not exists (select from again)
                """)
                .param("run", token.run())
                .param("name", answer.name())
                .param("visit", answer.visit())
                .param("answer", answer.answer())
                .update();
    }

    public void forgetAnswers(OwnershipToken token, List<String> visits) {
        sql.of("delete from partita_decision where run_id = :run and visit = any (:visits)")
                .param("run", token.run())
                .param("visits", visits.toArray(String[]::new))
                .update();
    }

    /** Returns the job's context as stored, and keeps others from changing it until this transaction ends. */
    public String lockJobContext(long jobExecution) {
        return sql.of("""
                select coalesce(serialized_context, short_context) from BATCH_JOB_EXECUTION_CONTEXT
                where job_execution_id = :id for update
                """).param("id", jobExecution).query(String.class).single();
    }

    private static Row row(ResultSet row, int number) throws SQLException {
        return row.getLong("decision") != 0
                ? new Answer(row.getString("name"), row.getString("visit"), row.getString("answer"))
                : new Execution(
                        row.getLong("step"),
                        row.getString("name"),
                        row.getString("visit"),
                        row.getLong("job_execution_id"),
                        BatchStatus.valueOf(row.getString("status")),
                        row.getBoolean("handed_over"),
                        row.getBoolean("reopened"),
                        row.getBoolean("begins_correction"),
                        row.getBoolean("left_results"),
                        row.getObject("child_run", Long.class));
    }
}
