package dev.partita.internal.springbatch.step;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** Stands in for a step's tasklet, so that one which has finished is not called again, and one that runs can be stopped. */
final class FencedTasklet implements StoppableTasklet {

    private final Tasklet tasklet;
    private final Supplier<ChunkLoop> loops;

    FencedTasklet(Tasklet tasklet, Supplier<ChunkLoop> loops) {
        this.loops = loops;
        this.tasklet = tasklet;
    }

    @Override
    public @Nullable RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws Exception {
        if (contribution.getStepExecution() instanceof FencedStepExecution execution
                && execution.progress(loops).loop() instanceof TaskletLoop loop) {
            return loop.call(chunk, () -> executeStoppably(execution, contribution, chunk));
        }
        return tasklet.execute(contribution, chunk);
    }

    private @Nullable RepeatStatus executeStoppably(
            FencedStepExecution execution, StepContribution contribution, ChunkContext chunk) throws Exception {
        if (tasklet instanceof StoppableTasklet) {
            execution.stopTaskletWith(() -> stop(execution));
        }
        try {
            RepeatStatus status = tasklet.execute(contribution, chunk);
            if (status != RepeatStatus.CONTINUABLE && execution.sawStop()) {
                String reason = "The tasklet returned after it was told to stop, and was rolled back";
                // Unchecked, because a step's transaction attribute may commit after a checked exception.
                throw new FatalStepExecutionException(reason, new JobInterruptedException(reason));
            }
            return status;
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
