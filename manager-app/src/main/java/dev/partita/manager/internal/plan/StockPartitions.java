package dev.partita.manager.internal.plan;

import dev.partita.internal.ledger.fence.RunFence;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Plan;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The partitions that stock Spring Batch made for some executions of a manager step. */
final class StockPartitions {

    /**
     * The range of ids in a job execution that can belong to the partitions of one manager step execution. Two
     * consecutive steps may use the same worker step name, so the range ends where the next step begins.
     */
    private record Span(long job, long after, long before) {}

    // "step_execution_id + 0", here and in IN_SPAN, prevents a walk along the primary key through the step executions
    // of all other jobs. The index on (job_execution_id, step_name) is used instead.
    private static final String SPANS = """
            select manager.job_execution_id as job, manager.step_execution_id as after,
                   coalesce((select min(step_execution_id + 0) from BATCH_STEP_EXECUTION
                             where job_execution_id = manager.job_execution_id and step_execution_id + 0 > manager.step_execution_id
                               and strpos(step_name, ':') = 0 and create_time >= manager.end_time), 9223372036854775807) as before
            from BATCH_STEP_EXECUTION manager
            where step_execution_id = any (:executions)
              and not exists (select from partita_step where run_id = :run and step_execution_id = manager.step_execution_id)
            """;

    private static final String SPAN =
            "unnest(:jobs::bigint[], :afters::bigint[], :befores::bigint[]) as span (job, after, before)";

    private static final String IN_SPAN = """
            from BATCH_STEP_EXECUTION
            where job_execution_id = span.job and step_execution_id + 0 > span.after and step_execution_id + 0 < span.before
            """;

    private final Sql sql;
    private final OwnershipToken token;
    private final List<Span> spans;

    /** @param executions of the manager step; those that ran under Partita are left out */
    StockPartitions(Sql sql, OwnershipToken token, List<Long> executions) {
        this.sql = sql;
        this.token = token;
        this.spans = executions.isEmpty()
                ? List.of()
                : sql.of(SPANS)
                        .param("run", token.run())
                        .param(
                                "executions",
                                executions.stream().mapToLong(Long::longValue).toArray())
                        .query(Span.class)
                        .list();
    }

    /** Tells whether some partition of this worker step has started. */
    boolean haveStarted(String workerStep) {
        return startedOf("starts_with(step_name, :prefix)", workerStep + ":", List.of())
                .isPresent();
    }

    /** Returns the name of a started partition that belongs to none of these worker steps, if there is one. */
    Optional<String> startedOutside(Collection<String> workerSteps) {
        return startedOf(
                "strpos(step_name, :prefix) > 0 and not step_name ^@ any (:known::text[])",
                ":",
                workerSteps.stream().map(step -> step + ":").toList());
    }

    private Optional<String> startedOf(String condition, String prefix, List<String> known) {
        // "offset 0" keeps the subquery a lookup for each span, and prevents a join that reads all step executions.
        return spans.isEmpty()
                ? Optional.empty()
                : inSpans("""
                        select step_name
                        from %s, lateral (select step_name %s and %s and (start_time is not null or status = 'COMPLETED') offset 0) step
                        limit 1
                        """.formatted(SPAN, IN_SPAN, condition))
                        .param("prefix", prefix)
                        .param("known", known.toArray(String[]::new))
                        .query(String.class)
                        .optional();
    }

    /** Returns a page of the distinct step names of a worker step's partitions, in order. */
    List<String> names(String workerStep, String after, int limit) {
        return inSpans("""
                select distinct step_name
                from %s, lateral (select distinct step_name %s and step_name > :after and strpos(step_name, :prefix) = 1
                                  order by step_name limit :limit) page
                order by step_name limit :limit
                """.formatted(SPAN, IN_SPAN))
                .param("prefix", workerStep + ":")
                .param("after", after)
                .param("limit", limit)
                .query((row, n) -> row.getString(1))
                .list();
    }

    /**
     * Adds the named partitions to a plan, under consecutive ids. Returns false, and stores nothing, if this manager no
     * longer owns the run.
     *
     * <p>Each partition points at its latest step execution, which has its checkpoint. Each execution that started
     * becomes an attempt, with its counts.
     */
    boolean insert(Plan plan, long firstId, List<String> names) {
        // "offset 0" keeps the subquery a lookup by job execution and name, and prevents a join that reads all of the
        // job's step executions for each batch of names.
        return inSpans("""
                with executions as materialized (
                    select :firstId + position - 1 as id, step.*, start_time is not null or status = 'COMPLETED' as started
                    from unnest(:names::text[]) with ordinality as wanted (name, position), %s,
                         lateral (select * %s and step_name = wanted.name offset 0) step
                    where %s),
                added as (
                    insert into partita_partition (id, name, step_execution_id, job_execution_id, state, attempts)
                    select distinct on (id) id, substr(step_name, length(:prefix) + 1), step_execution_id, job_execution_id,
                           case when status = 'COMPLETED' then 'COMPLETED' else 'WAITING' end,
                           count(*) filter (where started) over (partition by id)
                    from executions order by id, step_execution_id desc
                    returning id),
                zone as (select time_zone from partita_plan where id = :plan),
                attempts as (
                    insert into partita_attempt (
                        partition_id, number, token, worker, outcome, started_at, ended_at, rollbacks, counts, exit_code, error, stack_trace)
                    select id, row_number() over (partition by id order by step_execution_id), :token, 'stock',
                           case when status in ('COMPLETED', 'STOPPED') then status else 'FAILED' end,
                           coalesce(start_time, create_time) at time zone (select time_zone from zone),
                           greatest(end_time, start_time, create_time) at time zone (select time_zone from zone),
                           rollback_count,
                           array[read_count, write_count, filter_count, commit_count, read_skip_count, process_skip_count, write_skip_count],
                           exit_code,
                           case when status = 'FAILED' then split_part(exit_message, chr(10), 1) end,
                           case when status = 'FAILED' then exit_message end
                    from executions where started)
                select count(*) > 0 from added
                """.formatted(SPAN, IN_SPAN, RunFence.HOLDS))
                .param("run", token.run())
                .param("epoch", token.epoch())
                .param("plan", plan.id())
                .param("prefix", plan.workerStep() + ":")
                .param("firstId", firstId)
                .param("token", AttemptTable.STOCK_TOKEN)
                .param("names", names.toArray(String[]::new))
                .query(Boolean.class)
                .single();
    }

    private JdbcClient.StatementSpec inSpans(String statement) {
        return sql.of(statement)
                .param("jobs", spans.stream().mapToLong(Span::job).toArray())
                .param("afters", spans.stream().mapToLong(Span::after).toArray())
                .param("befores", spans.stream().mapToLong(Span::before).toArray());
    }
}
