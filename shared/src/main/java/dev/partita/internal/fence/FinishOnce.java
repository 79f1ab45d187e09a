package dev.partita.internal.fence;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/**
 * Makes a tasklet finish once. Spring Batch stores "completed" after the tasklet's commit, and runs the tasklet again
 * if that never happens. This puts a mark in the context, which commits with the tasklet's own writes.
 */
public final class FinishOnce implements StoppableTasklet {

    /** Holds the exit code with which the tasklet finished. */
    public static final String MARK = "partita.finished";

    private final Tasklet tasklet;

    private FinishOnce(Tasklet tasklet) {
        this.tasklet = tasklet;
    }

    public static synchronized void installIn(TaskletStep step) {
        if (!(step.getTasklet() instanceof FinishOnce)) {
            step.setTasklet(new FinishOnce(step.getTasklet()));
        }
    }

    @Override
    public @Nullable RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws Exception {
        if (!(contribution.getStepExecution() instanceof GuardedStepExecution execution)) {
            return tasklet.execute(contribution, chunk);
        }
        ExecutionContext context = execution.getExecutionContext();
        if (context.get(MARK) instanceof String exitCode) {
            contribution.setExitStatus(new ExitStatus(exitCode));
            return RepeatStatus.FINISHED;
        }
        RepeatStatus status = executeStoppably(execution, contribution, chunk);
        if (status != null && status.isContinuable()) {
            return status;
        }
        if (execution.sawStop()) {
            throw new JobInterruptedException("The tasklet returned after it was told to stop, and was rolled back");
        }
        if (execution.getStatus() == BatchStatus.STARTED) {
            context.putString(
                    MARK,
                    execution.getExitStatus().and(contribution.getExitStatus()).getExitCode());
        }
        return status;
    }

    private @Nullable RepeatStatus executeStoppably(
            GuardedStepExecution execution, StepContribution contribution, ChunkContext chunk) throws Exception {
        if (tasklet instanceof StoppableTasklet) {
            execution.stopTaskletWith(() -> {
                StepSynchronizationManager.register(execution);
                try {
                    stop(execution);
                } finally {
                    StepSynchronizationManager.close();
                }
            });
        }
        try {
            return tasklet.execute(contribution, chunk);
        } finally {
            execution.stopTaskletWith(null);
        }
    }

    @Override
    public void stop(StepExecution execution) {
        if (tasklet instanceof StoppableTasklet stoppable) {
            stoppable.stop(execution);
        }
    }

    @Override
    @SuppressWarnings("removal")
    public void stop() {
        if (tasklet instanceof StoppableTasklet stoppable) {
            stoppable.stop();
        }
    }
}
