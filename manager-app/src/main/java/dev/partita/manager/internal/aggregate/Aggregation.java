package dev.partita.manager.internal.aggregate;

import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Tally;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.PartitionCallbacks;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.control.Corrections;
import dev.partita.manager.internal.plan.PlanResults;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Gives the manager step the counts, the status and the result that its whole plan came to. */
public record Aggregation(
        PlanTable plans, Corrections corrections, PlanResults results, PartitionSearch search, BatchRepository batch) {

    /** Undoes what an earlier execution of the step has added up, and what a failed one has given the job's context. */
    public void reset(StepDefinition step, FencedStepExecution execution) {
        new PartitionCallbacks(execution).beforePartitions(() -> !hasOnlyCompletedPartitions(step, execution));
        Counts.NONE.applyTo(execution);
        Promotions.undo(step.name(), execution.getJobExecution().getExecutionContext(), batch.contexts());
    }

    /** Takes out of the run's result what came from plans that a correction has replaced. */
    public void forgetReplacedPlans(JobExecution job) throws JobExecutionException {
        for (Plan plan : plans.replacedOf(job.getJobInstance().getId())) {
            RunResult.put(plan, Map.of(), job.getExecutionContext());
        }
    }

    /** Returns normally only if the step completes. */
    public void conclude(StepDefinition step, Plan plan, Tally tally, FencedStepExecution execution)
            throws JobExecutionException {
        long failed = tally.of(PartitionState.FAILED);
        long unfinished = tally.unfinished() + tally.of(PartitionState.STOPPED);
        boolean overBudget = !plan.policy().budget().covers(failed, tally.total())
                // What a failed undo was to take back is still there.
                || (failed > 0 && unfinished == 0 && corrections.hasUnfinishedUndo(plan.id()));
        if (unfinished > 0 && (!overBudget || execution.isTerminateOnly())) {
            addUp(plan, execution);
            throw new JobInterruptedException(
                    "%d of %d partitions have not run to their end".formatted(unfinished, tally.total()));
        }
        ExecutionContext job = execution.getJobExecution().getExecutionContext();
        Promotions promoted = Promotions.of(plan, results, batch.contexts());
        if (overBudget) {
            promoted.applyUndoably(step.name(), job, batch.contexts());
            JobExecutionException failure = new JobExecutionException(describeFailures(plan, tally));
            execution.setStatus(BatchStatus.FAILED);
            try {
                inTransaction(step, execution, () -> aggregate(step, plan, tally, execution, false));
                if (step.aggregator() == null) {
                    addExitCodes(results.exitCodesOfFailures(plan.id()), execution);
                }
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }

        execution.setStatus(BatchStatus.COMPLETED);
        inTransaction(
                step,
                execution,
                () -> promoted.applyAround(() -> aggregate(step, plan, tally, execution, failed > 0), execution));
        if (execution.getStatus().isUnsuccessful()) {
            throw new JobExecutionException("The aggregator of step '%s' made it %s%s"
                    .formatted(
                            step.name(),
                            execution.getStatus(),
                            failed > 0 ? ", although its failure budget covers the failed partitions" : ""));
        }
        if (failed > 0) {
            execution.setExitStatus(execution.getExitStatus().addExitDescription(describeFailures(plan, tally)));
        }
        if (step.result() != null) {
            RunResult.put(plan, step.result().apply(execution), job);
        }
    }

    private boolean hasOnlyCompletedPartitions(StepDefinition step, StepExecution execution) {
        return plans.of(execution.getJobExecution().getJobInstance().getId()).stream()
                .filter(plan ->
                        plan.step().equals(step.name()) && !plan.policy().replanOnRestart())
                .map(plan -> plans.tally(plan.id()))
                .anyMatch(tally -> tally.of(PartitionState.COMPLETED) == tally.total());
    }

    /** Only the application's code needs a transaction. */
    private static void inTransaction(StepDefinition step, FencedStepExecution execution, Runnable work) {
        if (step.aggregator() == null) {
            work.run();
        } else {
            new PartitionCallbacks(execution).aggregate(work);
        }
    }

    private void aggregate(StepDefinition step, Plan plan, Tally tally, StepExecution execution, boolean withinBudget) {
        if (step.aggregator() != null) {
            step.aggregator()
                    .aggregate(
                            execution,
                            new PagedExecutions(results, plan, execution, (int) tally.total(), withinBudget));
        }
        // An aggregator that has added up the counts itself has seen the same numbers.
        if (execution.getCommitCount() == 0 && execution.getReadCount() == 0 && execution.getWriteCount() == 0) {
            List<String> exitCodes = addUp(plan, execution);
            if (step.aggregator() == null) {
                addExitCodes(exitCodes, execution);
            }
        }
    }

    private static void addExitCodes(List<String> codes, StepExecution execution) {
        codes.forEach(code -> execution.setExitStatus(execution.getExitStatus().and(new ExitStatus(code))));
    }

    /** Sums the counts in the database, and returns the exit codes of the completed partitions. */
    private List<String> addUp(Plan plan, StepExecution execution) {
        List<PlanResults.Subtotal> subtotals = results.subtotals(plan.id());
        subtotals.stream()
                .map(PlanResults.Subtotal::counts)
                .reduce(Counts::plus)
                .ifPresent(counts -> counts.applyTo(execution));
        execution.setRollbackCount(
                subtotals.stream().mapToLong(PlanResults.Subtotal::rollbacks).sum());
        return subtotals.stream()
                .map(PlanResults.Subtotal::exitCode)
                .filter(Objects::nonNull)
                .toList();
    }

    private String describeFailures(Plan plan, Tally tally) {
        PartitionSearch.Item first = search.firstFailedOf(plan.id());
        return "%d of %d partitions of step '%s' failed. The first, '%s' on worker '%s': %s"
                .formatted(
                        tally.of(PartitionState.FAILED),
                        tally.total(),
                        plan.step(),
                        first.name(),
                        first.worker(),
                        first.error());
    }
}
