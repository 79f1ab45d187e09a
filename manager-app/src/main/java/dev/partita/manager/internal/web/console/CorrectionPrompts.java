package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.StepTable;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.LaterSteps;
import dev.partita.manager.internal.launch.PartitionControl;
import java.util.List;
import org.springframework.batch.core.BatchStatus;

/** What the console tells an operator before partitions of one step run again. Templates call its public methods. */
public record CorrectionPrompts(
        boolean canRerun, boolean canRedo, long othersThatStart, List<String> notRunAgain, boolean stepHasCompleted) {

    static CorrectionPrompts of(Run run, Plan plan, Ledger ledger, LaterSteps laterSteps) {
        List<StepTable.Entry> history = ledger.steps().history(run.id(), plan.step());
        // A purge deletes the step executions before the plan.
        BatchStatus step = history.isEmpty()
                ? BatchStatus.ABANDONED
                : history.get(history.size() - 1).status();
        boolean ended = run.endedAt() != null;
        boolean completed = step == BatchStatus.COMPLETED;
        boolean open = ended
                ? run.status() != BatchStatus.ABANDONED
                        && step != BatchStatus.ABANDONED
                        && !(completed && plan.policy().replanOnRestart())
                : plan.state() == Plan.State.OPEN;
        return new CorrectionPrompts(
                open,
                open && PartitionControl.canRedo(plan),
                ended ? ledger.plans().tally(plan.id()).of(PartitionState.WAITING) : 0,
                open && ended ? laterSteps.notRunAgainAfter(run, plan) : List.of(),
                completed);
    }

    /** Returns what else will happen, as sentences that follow a question. It is empty if nothing will. */
    public String consequences(boolean alone) {
        return (othersThatStart == 0 || alone
                        ? ""
                        : " This restarts the run, and so also starts %,d partitions that had not started."
                                .formatted(othersThatStart))
                + (stepHasCompleted
                        ? " The step's result is made again, and later steps that allow a start if complete run again."
                        : "")
                + (notRunAgain.isEmpty()
                        ? ""
                        : " These do not, and keep what they made of the old result: " + String.join(", ", notRunAgain)
                                + ".");
    }
}
