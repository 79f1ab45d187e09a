package dev.partita.internal.springbatch.flow;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepMarks;
import dev.partita.internal.springbatch.step.StepOwner;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.StartLimitExceededException;
import org.springframework.batch.core.job.StepHandler;
import org.springframework.batch.core.launch.JobRestartException;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Handles each step that a job or a flow comes to. If the {@link Journal} has its outcome, that is the answer. Otherwise
 * the step runs, or resumes.
 *
 * @param enclosing the execution of the FlowStep whose flow it is, if any
 */
record JournalStepHandler(FlowInstrumenter steps, @Nullable StepExecution enclosing) implements StepHandler {

    @Override
    public StepExecution handleStep(Step step, JobExecution job)
            throws JobInterruptedException, JobRestartException, StartLimitExceededException {
        if (job.isStopping()) {
            throw new JobInterruptedException("JobExecution interrupted.");
        }
        if (step instanceof AbstractStep standard && standard.getName() == null) {
            standard.setName(step.getClass().getName());
        }
        StepOwner owner = ((FencedExecution) job).owner();
        EarlierVisit earlier = owner.journal().arriveAt(step.getName());
        if (earlier != null && !startsAgain(step, earlier)) {
            return earlier.execution();
        }
        if (step.getStartLimit() != Integer.MAX_VALUE
                && owner.journal().startsOf(step.getName()) >= step.getStartLimit()) {
            throw new StartLimitExceededException("Maximum start limit exceeded for step: %s StartMax: %d"
                    .formatted(step.getName(), step.getStartLimit()));
        }
        FencedStepExecution execution = owner.journal().createStepExecution(step.getName(), contextAfter(earlier));
        if (earlier != null && earlier.execution().getStatus() == BatchStatus.COMPLETED) {
            execution.markAsRepeated();
        }
        try {
            steps.run(step, execution);
        } catch (JobInterruptedException e) {
            job.setStatus(BatchStatus.STOPPING);
            throw e;
        }
        ContextKeys.markAsReturned(execution);
        if (execution.getStatus() == BatchStatus.STOPPING || execution.getStatus() == BatchStatus.STOPPED) {
            job.setStatus(BatchStatus.STOPPING);
            throw new JobInterruptedException("Job interrupted by step execution");
        }
        return execution;
    }

    private static boolean startsAgain(Step step, EarlierVisit earlier) throws JobRestartException {
        if (earlier.rule() != EarlierVisit.Rule.RESTART) {
            return earlier.rule() == EarlierVisit.Rule.START_ANEW;
        }
        return switch (earlier.execution().getStatus()) {
            case UNKNOWN ->
                throw new JobRestartException(
                        "Step '%s' cannot be restarted, because its last execution has the status UNKNOWN"
                                .formatted(step.getName()));
            case COMPLETED -> step.isAllowStartIfComplete();
            case ABANDONED -> false;
            default -> true;
        };
    }

    private ExecutionContext contextAfter(@Nullable EarlierVisit earlier) {
        if (earlier != null
                && earlier.rule() != EarlierVisit.Rule.START_ANEW
                && earlier.execution().getStatus() != BatchStatus.COMPLETED) {
            return earlier.checkpoint();
        }
        if (enclosing == null) {
            return new ExecutionContext();
        }
        ExecutionContext inherited = new ExecutionContext(enclosing.getExecutionContext());
        StepMarks.WHILE_RUNNING.forEach(inherited::remove);
        return inherited;
    }
}
