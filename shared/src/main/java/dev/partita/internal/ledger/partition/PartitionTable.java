package dev.partita.internal.ledger.partition;

import dev.partita.internal.ledger.fence.RunFence;
import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Plan;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Stores partitions, and changes their state while no worker is running them. */
public final class PartitionTable {

    /** A partition that is ready to be stored: its context is serialized. */
    public record Draft(String name, String context, Map<String, String> labels) {}

    /** @param node the worker that the partition is meant for; null for any worker of the pool */
    public record Assignment(long id, @Nullable String node) {}

    public record Queued(
            long id, long stepExecutionId, @Nullable String node) {}

    private static final String INSERT = """
            with added as (
                insert into partita_partition (id, name, context, labels)
                select :firstId + position - 1, name, context, labels::jsonb
                from unnest(:names::text[], :contexts::text[], :labels::text[]) with ordinality as draft (name, context, labels, position)
                where %s
                returning plan_id, id, labels),
            indexed as (
                insert into partita_label select plan_id, id, key, value from added, jsonb_each_text(labels))
            select count(*) > 0 from added
            """;

    private final Sql sql;
    private final Sql joined;
    private final ContextCodec contexts;
    private final String stepSequence;

    public PartitionTable(LedgerSql ledger) {
        this.sql = ledger.own();
        this.joined = ledger.joined();
        this.contexts = ledger.contexts();
        this.stepSequence = ledger.stepSequence();
    }

    /**
     * Stores drafts under consecutive ids. Returns false, and stores nothing, if this manager no longer owns the run.
     */
    public boolean insert(OwnershipToken token, long firstId, List<Draft> drafts) {
        return insert(
                sql.of(INSERT.formatted(RunFence.HOLDS))
                        .param("run", token.run())
                        .param("epoch", token.epoch()),
                firstId,
                drafts);
    }

    /** Stores drafts in the caller's chunk transaction. They are rolled back with it if the attempt has been ended. */
    public void insertInChunk(long firstId, List<Draft> drafts) {
        insert(joined.of(INSERT.formatted("true")), firstId, drafts);
    }

    private static boolean insert(JdbcClient.StatementSpec statement, long firstId, List<Draft> drafts) {
        return statement
                .param("firstId", firstId)
                .param("names", drafts.stream().map(Draft::name).toArray(String[]::new))
                .param("contexts", drafts.stream().map(Draft::context).toArray(String[]::new))
                .param(
                        "labels",
                        drafts.stream()
                                .map(draft ->
                                        draft.labels().isEmpty() ? null : Sql.JSON.writeValueAsString(draft.labels()))
                                .toArray(String[]::new))
                .query(Boolean.class)
                .single();
    }

    public Optional<String> repeatedName(long plan) {
        // The "C" collation sorts the names by their bytes, which avoids a much slower sort by the database's locale.
        return sql.ofPlan(plan, """
                select name collate "C" from partita_partition where id between :first and :last
                group by 1 having count(*) > 1 limit 1
                """).query(String.class).optional();
    }

    /**
     * Returns waiting partitions with ids above {@code after}. Starting there skips the dead index entries that
     * partitions dispatched earlier have left behind.
     */
    public List<Long> waiting(long plan, long after, int limit) {
        return sql.ofPlan(plan, """
                select id from partita_partition
                where state = 'WAITING' and id > greatest(:first, :after) and id <= :last
                order by id limit :limit
                """)
                .param("after", after)
                .param("limit", limit)
                .query((row, n) -> row.getLong(1))
                .list();
    }

    /** Returns the partitions in state RETURNED whose delay has passed, and whose checkpoint the ledger has. */
    public List<Long> due(long plan, int limit) {
        return sql.ofPlan(plan, """
                select id from partita_partition
                where state = 'RETURNED' and id between :first and :last and due_at <= now()
                  and not exists (select from partita_open_checkpoint where partition_id = partita_partition.id)
                order by id limit :limit
                """)
                .param("limit", limit)
                .query((row, n) -> row.getLong(1))
                .list();
    }

    /** Returns the error of a returned partition that waits because the platform interrupted it, if there is one. */
    public Optional<String> interruptionOfReturned(long plan) {
        // Of the lost attempts, only those that the platform has interrupted make their partitions wait.
        return sql.ofPlan(plan, """
                select error from (select id, attempts from partita_partition
                                   where state = 'RETURNED' and id between :first and :last and due_at > now()
                                   order by id limit 1) part
                join partita_attempt on partition_id = part.id and number = part.attempts
                where outcome = 'LOST'
                """).query(String.class).optional();
    }

    /** Returns how many partitions each worker is running or has been assigned, of all plans. */
    public Map<String, Integer> load() {
        Map<String, Integer> load = new HashMap<>();
        sql.of("""
                select node_id, count(*) from partita_partition
                where state in ('QUEUED', 'RUNNING') and node_id is not null
                group by node_id
                """).query((RowCallbackHandler) row -> load.put(row.getString(1), row.getInt(2)));
        return load;
    }

    /**
     * Queues partitions. If this job execution has not dispatched a partition before, the partition gets a new step
     * execution, with the context of its previous one.
     *
     * @param pollAfter how long polling workers ignore the partition, to give its request time to arrive
     * @param splittable whether the partition may be split. Its planned context is kept for that, or for an undo.
     */
    public List<Queued> queue(
            OwnershipToken token,
            Plan plan,
            long jobExecution,
            List<Assignment> assignments,
            Duration pollAfter,
            boolean splittable) {
        // "assignment.id = assignment.id + 0" prevents a read of all of partita_partition to join it with the batch.
        // "state || ''" prevents a walk through every waiting partition in the index on states. "offset 0" keeps the
        // context's subquery from being copied into, and run for, each place that uses its text.
        return sql.of("""
                with chosen as (
                    select id, node, context, step_execution_id as earlier,
                           coalesce(job_execution_id < :launch, true) as fresh
                    from unnest(:ids::bigint[], :nodes::text[]) as assignment (id, node) join partita_partition using (id)
                    where assignment.id = assignment.id + 0 and %s and %s),
                queued as (
                    update partita_partition target
                    set state = 'QUEUED', node_id = node, due_at = now() + :pollAfter * interval '1 ms', context = null,
                        planned_context = case when :keepsPlanned and attempts = 0 and target.context is not null
                                               then target.context else planned_context end,
                        job_execution_id = :jobExecution, split_requested = false,
                        step_execution_id = case when fresh then nextval((select :sequence::regclass)) else earlier end
                    from chosen
                    where target.id = chosen.id and target.state || '' in ('WAITING', 'RETURNED')
                    returning target.id, step_execution_id, name, node, fresh, earlier, chosen.context),
                clock as (select now() at time zone time_zone as now from partita_plan where id = :plan),
                superseded as (
                    update BATCH_STEP_EXECUTION
                    set status = 'STOPPED', exit_code = 'STOPPED', version = version + 1, end_time = (select now from clock)
                    where step_execution_id = any (array(select earlier from queued where fresh and earlier is not null))
                      and status = 'STARTING'),
                executions as (
                    insert into BATCH_STEP_EXECUTION (
                        step_execution_id, version, step_name, job_execution_id, create_time, status, exit_code,
                        exit_message, commit_count, read_count, filter_count, write_count, read_skip_count,
                        write_skip_count, process_skip_count, rollback_count)
                    select step_execution_id, 0, :step || ':' || name, :jobExecution, (select now from clock), 'STARTING',
                           'EXECUTING', '', 0, 0, 0, 0, 0, 0, 0, 0
                    from queued where fresh),
                contexts as (
                    insert into BATCH_STEP_EXECUTION_CONTEXT (step_execution_id, short_context, serialized_context)
                    select step_execution_id,
                           case when length(text) > :shortLength then left(text, :shortLength - 8) || ' ...' else text end,
                           case when length(text) > :shortLength then text end
                    from queued,
                         lateral (select coalesce(context, (select coalesce(serialized_context, short_context)
                                                            from BATCH_STEP_EXECUTION_CONTEXT
                                                            where step_execution_id = earlier)) as text offset 0) carried
                    where fresh)
                select id, step_execution_id, node from queued order by id
                """.formatted(RunFence.HOLDS, Sql.NO_FLUSH))
                .param("run", token.run())
                .param("epoch", token.epoch())
                .param("plan", plan.id())
                .param("step", plan.workerStep())
                .param("jobExecution", jobExecution)
                .param("launch", token.launch())
                .param("ids", assignments.stream().mapToLong(Assignment::id).toArray())
                .param("nodes", assignments.stream().map(Assignment::node).toArray(String[]::new))
                .param("keepsPlanned", splittable || plan.policy().undoStep() != null)
                .param("pollAfter", pollAfter.toMillis())
                .param("sequence", stepSequence)
                .param("shortLength", contexts.shortLength())
                .query((row, n) -> new Queued(row.getLong(1), row.getLong(2), row.getString(3)))
                .list();
    }

    /** Takes back the plan's queued partitions, so that they can be assigned to workers again. */
    public void recall(OwnershipToken token, long plan) {
        ifOwner(token, plan, """
                update partita_partition set state = 'RETURNED', due_at = now()
                where state = 'QUEUED' and id between :first and :last and %s
                """).update();
    }

    /**
     * Takes back the plan's queued and returned partitions, so that none of them starts, and marks their unstarted step
     * executions as STOPPED.
     */
    public void withdraw(OwnershipToken token, long plan) {
        ifOwner(token, plan, """
                with withdrawn as (
                    update partita_partition
                    set state = case when attempts = 0 then 'WAITING' else 'STOPPED' end, node_id = null
                    where state in ('QUEUED', 'RETURNED') and id between :first and :last and %s
                    returning step_execution_id)
                """ + STOP_EXECUTIONS).update();
    }

    /** Lets a restart run the failed and stopped partitions again, with their retries and takeovers restored. */
    public void reopen(OwnershipToken token, long plan) {
        ifOwner(token, plan, """
                update partita_partition set state = 'WAITING', failures = 0, takeovers = 0, stop_requested = false, node_id = null
                where state in ('FAILED', 'STOPPED') and id between :first and :last and %s
                """).update();
    }

    /** Stops these partitions of a plan: at once if they have not started, otherwise at their next checkpoint. */
    public int stop(long plan, List<Long> ids) {
        // "state || ''" prevents a walk through every unfinished partition in the index on states, in place of lookups
        // by id.
        return sql.of("""
                with withdrawn as (
                    update partita_partition
                    set stop_requested = true, state = case when state = 'RUNNING' then state else 'STOPPED' end
                    where id = any (:ids) and state || '' in ('WAITING', 'QUEUED', 'RETURNED', 'RUNNING')
                    returning step_execution_id),
                executions as (%s)
                select count(*) from withdrawn
                """.formatted(STOP_EXECUTIONS))
                .param("plan", plan)
                .param("ids", ids.stream().mapToLong(Long::longValue).toArray())
                .query(Integer.class)
                .single();
    }

    private static final String STOP_EXECUTIONS = """
            update BATCH_STEP_EXECUTION
            set status = 'STOPPED', exit_code = 'STOPPED', version = version + 1,
                end_time = (select now() at time zone time_zone from partita_plan where id = :plan)
            where step_execution_id = any (array(select step_execution_id from withdrawn)) and status = 'STARTING'
            """;

    private JdbcClient.StatementSpec ifOwner(OwnershipToken token, long plan, String statement) {
        return sql.ofPlan(plan, statement.replace("%s", RunFence.HOLDS))
                .param("run", token.run())
                .param("epoch", token.epoch());
    }
}
