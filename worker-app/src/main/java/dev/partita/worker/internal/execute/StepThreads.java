package dev.partita.worker.internal.execute;

import dev.partita.ContextPropagator;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.fence.Internals;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.repeat.support.TaskExecutorRepeatTemplate;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;

/** What becomes of a step's task executor inside a partition. */
record StepThreads(JobScopes jobs) {

    private static final Logger log = LoggerFactory.getLogger(StepThreads.class);

    /** Such a step processes a chunk's items in parallel, but reads, writes and commits on its own thread. */
    void installIn(ChunkOrientedStep<?, ?> step) {
        if (new DirectFieldAccessor(step).getPropertyValue("taskExecutor") instanceof AsyncTaskExecutor executor) {
            step.setTaskExecutor(new AsyncTaskExecutor() {
                @Override
                public void execute(Runnable task) {
                    executor.execute(task);
                }

                @Override
                public <T> Future<T> submit(Callable<T> task) {
                    return executor.submit(inRunsContext(task));
                }
            });
        }
    }

    /**
     * Such a step commits several chunks at once. Its reader's one position would then pass over chunks that have not
     * committed, and a takeover would lose them, so in a partition its chunks take turns.
     */
    @SuppressWarnings("removal")
    void installIn(String name, TaskletStep step) {
        if (Internals.field(step, "stepOperations", Object.class) instanceof TaskExecutorRepeatTemplate template) {
            log.warn(
                    "Step '{}' has a task executor for whole chunks. In a partition they run one at a time; use more partitions instead.",
                    name);
            TaskExecutor executor = Internals.field(template, "taskExecutor", TaskExecutor.class);
            template.setTaskExecutor(task -> {
                if (GuardedStepExecution.current() instanceof PartitionExecution) {
                    task.run();
                } else {
                    executor.execute(task);
                }
            });
        }
    }

    private <T> Callable<T> inRunsContext(Callable<T> task) {
        if (!(GuardedStepExecution.current() instanceof PartitionExecution execution)) {
            return task;
        }
        return () -> {
            try (ContextPropagator.Scope ignored = jobs.openContext(execution.claim())) {
                return task.call();
            }
        };
    }
}
