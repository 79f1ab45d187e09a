package dev.partita.internal.springbatch.step;

import java.util.Objects;
import org.slf4j.LoggerFactory;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** One call of {@code beforeJob} or {@code afterJob}. A mark in the job's context says in which launch it has committed. */
record JobListenerCall(StepServices services, FencedJobExecution job, StepObserver observer) {

    /** @param callback the name of the listeners' method */
    void run(String callback, Runnable listeners) {
        CallbackTransaction transaction = CallbackTransaction.ofJob(services, job, "A listener", observer);
        StepTransactions transactions = transaction.transactions();
        FencedStepExecution execution = transactions.execution();
        ExecutionContext context = job.getExecutionContext();
        String mark = "partita." + callback;
        long launch = job.owner().launch();
        job.inListeners(true);
        try {
            if (Objects.equals(context.get(mark), launch)) {
                ContextSnapshot committed = new ContextSnapshot(execution);
                try {
                    transaction.callAndRollBack(listeners);
                } catch (RuntimeException e) {
                    // Its first call has succeeded, and may have moved a file that this one misses.
                    if (!callback.equals("afterJob") || job.owner().isInfrastructureFailure(e)) {
                        throw e;
                    }
                    LoggerFactory.getLogger(JobListenerCall.class)
                            .warn("afterJob has committed before, and failed when it was called again", e);
                }
                committed.restoreValues();
            } else {
                transaction.call(listeners, () -> {
                    context.putLong(mark, launch);
                    if (transactions.writes().hasRemovedRows() && callback.equals("beforeJob")) {
                        StepStreams.noteRemovedRows(execution);
                    }
                });
                // If they have written nothing, this commits with whatever they have put in the context.
                context.putLong(mark, launch);
            }
            transactions.close();
            observer.reached(execution, StepObserver.Point.AFTER_JOB_LISTENERS);
        } catch (RuntimeException e) {
            Throwable failure = transactions.explain(e);
            job.owner().reportFailure(failure);
            transactions.close();
            throw failure instanceof RuntimeException explained ? explained : e;
        } finally {
            job.inListeners(false);
        }
    }
}
