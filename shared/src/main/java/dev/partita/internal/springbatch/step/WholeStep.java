package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.PrivateMember;
import java.util.List;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;

/**
 * The work of a step that Partita does not take apart. One that only runs other steps needs no transaction. Any other gets
 * one around all of it, which the transactions that it asks for join, so that it commits once or not at all.
 */
record WholeStep(StepRunner runner) implements StepWork {

    @Override
    public void run() throws Exception {
        if (target() instanceof AbstractStep standard) {
            PrivateMember.STEP_OPEN.call(standard, runner.execution.getExecutionContext());
        }
        if (!runner.runsInOneTransaction()) {
            execute();
            return;
        }
        FencedStepExecution execution = runner.execution;
        StepTransactions transactions = runner.transactions;
        execution.workBegins(false);
        if (runner.finishedEarlier) {
            StepMarks.resumeExitCode(execution, true);
            if (!(target() instanceof AbstractStep)) {
                execution.setExitStatus(ExitStatus.COMPLETED.and(execution.getExitStatus()));
                execution.setStatus(BatchStatus.COMPLETED);
            }
            return;
        }
        transactions.beginWork(false);
        try {
            execute();
        } catch (Exception | Error e) {
            transactions.rollBackWorkAfter(e);
            throw e;
        }
        BatchStatus status = execution.getStatus();
        if (status.isGreaterThan(BatchStatus.STARTED)) {
            transactions.rollBack();
            return;
        }
        transactions.commitWork(!execution.sawStop(), 0, List.of());
    }

    @Override
    public void close() throws Exception {
        PrivateMember.STEP_CLOSE.call(target(), runner.execution.getExecutionContext());
    }

    private void execute() throws Exception {
        if (target() instanceof AbstractStep standard) {
            PrivateMember.STEP_EXECUTE.call(standard, runner.execution);
        } else {
            target().execute(runner.execution);
        }
    }

    private Step target() {
        return runner.parts.step();
    }
}
