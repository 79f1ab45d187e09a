package dev.partita.manager.internal.schedule;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.NodeId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Deletes ended runs. A run is first marked as being purged, and from then on it cannot be restarted. Its own row is
 * deleted last, so an interrupted purge is found and finished later.
 */
public final class Purge {

    /** Partitions are deleted first, because workers stop storing log lines for a partition once its row is gone. */
    private static final List<String> DELETE_PLAN_ROWS = List.of(
            deleteBatchOf("partita_partition", "id between :first and :last"),
            deleteBatchOf("partita_log", "partition_id between :first and :last"),
            deleteBatchOf("partita_attempt", "partition_id between :first and :last"),
            deleteBatchOf("partita_label", "plan_id = :plan"),
            deleteBatchOf("partita_file", "plan_id = :plan"),
            deleteBatchOf("partita_published_file", "partition_id between :first and :last"),
            deleteBatchOf("partita_tally", "plan_id = :plan"));

    // "= any (array(select ...))" here and below looks each row up by key or address, where "in (select ...)" could
    // become a join that reads the whole table. "materialized" picks the rows once for all the deletes.
    private static final String DELETE_STEP_EXECUTIONS = """
            with doomed as materialized (
                select step_execution_id as id from BATCH_JOB_EXECUTION job,
                    lateral (select step_execution_id from BATCH_STEP_EXECUTION
                             where job_execution_id = job.job_execution_id limit :limit) step
                where job_instance_id = :run limit :limit),
            contexts as (delete from BATCH_STEP_EXECUTION_CONTEXT where step_execution_id = any (array(select id from doomed))),
            steps as (delete from BATCH_STEP_EXECUTION where step_execution_id = any (array(select id from doomed)))
            select count(*) from doomed
            """;

    private static final String DELETE_JOB_AND_RUN = """
            with executions as (delete from BATCH_JOB_EXECUTION where job_instance_id = :run returning job_execution_id as id),
            parameters as (delete from BATCH_JOB_EXECUTION_PARAMS where job_execution_id = any (array(select id from executions))),
            contexts as (delete from BATCH_JOB_EXECUTION_CONTEXT where job_execution_id = any (array(select id from executions))),
            instance as (delete from BATCH_JOB_INSTANCE where job_instance_id = :run),
            keys as (delete from partita_item_keys where run_id = :run),
            run as (delete from partita_run where id = :run)
            select 0
            """;

    private final Sql sql;

    public Purge(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    /**
     * Marks a run as being purged, and returns its id. It picks the oldest run that ended longer ago than {@code age}
     * and that no other live manager is purging, other than the given ones.
     */
    public Optional<Long> markForPurge(Duration age, NodeId purger, Set<Long> except) {
        return sql.of("""
                update partita_run set purger = :node
                where id = (select id from partita_run run
                            where ended_at < now() - :age * interval '1 ms' and id <> all (:except)
                              and not exists (select from partita_node where id = run.purger and id <> :node and status = 'UP')
                            order by ended_at limit 1 for update skip locked)
                returning id
                """)
                .param("age", age.toMillis())
                .param("node", purger.value())
                .param("except", except.toArray(Long[]::new))
                .query(Long.class)
                .optional();
    }

    /**
     * Returns the statements that delete a marked run, in order. Each returns how many rows it found, and must be
     * repeated until that is less than the limit.
     */
    public List<IntSupplier> deletionsOf(long run, int limit) {
        List<IntSupplier> deletions = new ArrayList<>();
        for (long plan : sql.of("select id from partita_plan where run_id = :run")
                .param("run", run)
                .query((row, n) -> row.getLong(1))
                .list()) {
            DELETE_PLAN_ROWS.forEach(statement -> deletions.add(() -> execute(sql.ofPlan(plan, statement), limit)));
        }
        Stream.of(deleteBatchOf("partita_reject", "run_id = :run"), DELETE_STEP_EXECUTIONS, DELETE_JOB_AND_RUN)
                .forEach(statement ->
                        deletions.add(() -> execute(sql.of(statement).param("run", run), limit)));
        return deletions;
    }

    private static int execute(JdbcClient.StatementSpec deletion, int limit) {
        return deletion.param("limit", limit).query(Integer.class).single();
    }

    private static String deleteBatchOf(String table, String condition) {
        return """
                with doomed as materialized (select ctid as place from %s where %s limit :limit),
                deleted as (delete from %s where ctid = any (array(select place from doomed)))
                select count(*) from doomed
                """.formatted(table, condition, table);
    }
}
