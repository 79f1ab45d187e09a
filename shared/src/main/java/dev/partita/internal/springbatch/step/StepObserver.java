package dev.partita.internal.springbatch.step;

import org.springframework.batch.core.job.JobExecutionException;

/** Is told, on a step's own thread, of each point at which the loss of its node would make a difference. */
public interface StepObserver {

    enum Point {
        /** A partitioner has run, and its plan is about to take effect. */
        BEFORE_PLAN,
        /** A transaction of a chunk or a tasklet is about to begin. */
        BEFORE_TRANSACTION,
        /** Its work is done, and its checkpoint is about to pass the fence. */
        BEFORE_COMMIT,
        AFTER_COMMIT,
        /** Listeners have written, and the checkpoint that says so is about to pass the fence. */
        BEFORE_CALLBACK_COMMIT,
        AFTER_CALLBACK_COMMIT,
        /** The step's work has ended in some way, and {@code afterStep} is next. */
        BEFORE_END,
        /** Its listeners have run and its streams have closed, and its end is about to be stored. */
        AFTER_END,
        /** The job's {@code beforeJob} or {@code afterJob} has returned. */
        AFTER_JOB_LISTENERS
    }

    /** @param execution for a job's listeners and deciders, one for which {@link FencedStepExecution#standsForJob} is true */
    void reached(FencedStepExecution execution, Point point);

    /** Is called before each execution that runs a completed step's rejects again. If it throws, the step does not start. */
    default void beforeRerunOfRejects(FencedStepExecution execution) throws JobExecutionException {}
}
