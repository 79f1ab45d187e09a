package dev.partita.worker.internal.execute;

import dev.partita.ContextPropagator;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.worker.internal.attempt.PartitionExecution;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.core.task.AsyncTaskExecutor;

/** Gives the threads of a step's task executor the context of the partition's run. */
record StepThreads(JobScopes jobs) {

    /**
     * Wraps the step's task executor, if it has one. Such a step processes a chunk's items in parallel, but reads,
     * writes and commits on its own thread.
     */
    void installIn(ChunkOrientedStep<?, ?> step) {
        JobStructure.executorOf(step)
                .ifPresent(executor -> step.setTaskExecutor(new AsyncTaskExecutor() {
                    @Override
                    public void execute(Runnable task) {
                        executor.execute(task);
                    }

                    @Override
                    public <T> Future<T> submit(Callable<T> task) {
                        return executor.submit(inRunsContext(task));
                    }
                }));
    }

    private <T> Callable<T> inRunsContext(Callable<T> task) {
        if (!(FencedStepExecution.current() instanceof PartitionExecution execution)) {
            return task;
        }
        return () -> {
            try (ContextPropagator.Scope ignored = jobs.openContext(execution.claim())) {
                return task.call();
            }
        };
    }
}
