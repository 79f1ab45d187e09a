package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.control.PartitionControl;
import org.springframework.batch.core.BatchStatus;

/** What the console tells an operator before partitions of one step run again. Templates call its public methods. */
public record CorrectionPrompts(boolean canRerun, boolean canRedo, long othersThatStart, boolean stepHasCompleted) {

    record Source(PlanTable plans, PartitionControl partitions) {

        CorrectionPrompts of(Run run, Plan plan) {
            boolean open = partitions.obstacleToRerun(run, plan).isEmpty();
            return new CorrectionPrompts(
                    open,
                    open && plan.hasUndo(),
                    run.endedAt() != null ? plans.tally(plan.id()).of(PartitionState.WAITING) : 0,
                    partitions.statusOfStep(plan) == BatchStatus.COMPLETED);
        }
    }

    /** Returns what else will happen, as sentences that follow a question. It is empty if nothing will. */
    public String consequences(boolean alone) {
        return (othersThatStart == 0 || alone
                        ? ""
                        : " This restarts the run, and so also starts %,d partitions that had not started."
                                .formatted(othersThatStart))
                + (stepHasCompleted
                        ? " The step's result is made again. Later steps that have an undo, or allow a start if complete, run again. You are asked about any others."
                        : "");
    }
}
