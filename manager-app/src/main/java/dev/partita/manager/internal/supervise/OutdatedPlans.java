package dev.partita.manager.internal.supervise;

import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Tally;
import dev.partita.manager.internal.control.Corrections;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.StepTable;
import java.util.Comparator;
import java.util.List;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.step.StepExecution;

/**
 * Undoes the partitioned steps that came after a corrected one. The last goes first, and all go before the corrected step,
 * so that each undo still finds what its step has read.
 */
public record OutdatedPlans(
        PlanTable plans,
        PartitionTable partitions,
        StepTable steps,
        Corrections corrections,
        PartitionSearch search,
        Supervisor supervisor) {

    /** Returns normally only if all are undone. The branches of a split must not call it at the same time. */
    public void undoAll(OwnedRun run, StepExecution corrected) throws JobExecutionException {
        List<Plan> outdated = plans.of(run.id()).stream()
                .filter(Plan::outdated)
                .sorted(Comparator.comparingLong(this::placeInFlow).reversed())
                .toList();
        for (Plan plan : outdated) {
            Tally tally =
                    supervisor.runToEnd(run, opened(run, plan, corrected), corrected.getJobExecution(), null, null);
            if (tally.of(PartitionState.FAILED) > 0 && !corrected.isTerminateOnly()) {
                PartitionSearch.Item first = search.firstFailedOf(plan.id());
                throw new JobExecutionException("The later step '%s' could not be undone. Its partition '%s' failed: %s"
                        .formatted(plan.step(), first.name(), first.error()));
            }
            if (tally.of(PartitionState.COMPLETED) < tally.total()) {
                throw new JobInterruptedException("The later step '%s' is not undone yet".formatted(plan.step()));
            }
            corrections.replace(plan.id());
        }
    }

    private long placeInFlow(Plan plan) {
        return steps.history(plan.run(), plan.step()).get(0).id();
    }

    /** After an adoption, it may be open already. */
    private Plan opened(OwnedRun run, Plan plan, StepExecution corrected) {
        if (plan.state() != Plan.State.CLOSED) {
            return plan;
        }
        partitions.reopen(run.token(), plan.id());
        return plans.open(run.token(), plan.id(), plan.policy(), corrected.getId())
                .orElseThrow(run::ownershipLost);
    }
}
