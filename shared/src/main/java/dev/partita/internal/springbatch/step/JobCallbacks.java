package dev.partita.internal.springbatch.step;

import dev.partita.PartitionAttempt;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.writes.WriteGuard;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.listener.CompositeJobExecutionListener;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Calls a job's listeners and its deciders, which are no part of any step. Each call has a {@link CallbackTransaction},
 * and what it writes commits with a mark in the context.
 */
public final class JobCallbacks {

    private final StepServices services;

    public JobCallbacks(StepServices services) {
        this.services = services;
    }

    /** Stands in for the job's listeners, so that what they write counts once in each launch. */
    public void takeOverListenersOf(AbstractJob job) {
        CompositeJobExecutionListener ofJob = PrivateMember.JOB_LISTENER.get(job);
        List<JobExecutionListener> original = List.copyOf(JobStructure.<JobExecutionListener>listenersIn(ofJob));
        if (!original.isEmpty()) {
            CompositeJobExecutionListener listeners = new CompositeJobExecutionListener();
            listeners.setListeners(original);
            ofJob.setListeners(List.of(fenced(listeners)));
        }
    }

    /**
     * Asks a decider. If it writes, its answer commits with that, and stays in the context until the journal has it.
     *
     * @param name tells the decider from the others of its flow
     */
    public FlowExecutionStatus decide(FencedJobExecution job, String name, Supplier<FlowExecutionStatus> decider) {
        FencedStepExecution step = FencedStepExecution.current();
        FencedStepExecution partition = step instanceof PartitionAttempt ? step : null;
        ExecutionContext context = partition != null ? partition.getExecutionContext() : job.getExecutionContext();
        String mark = "partita.answer." + (step == null || partition != null ? name : step.visit() + "/" + name);
        if (context.remove(mark) instanceof String committed) {
            return new FlowExecutionStatus(committed);
        }
        CallbackTransaction transaction =
                partition != null ? partition.callbackTransaction() : transactionOf(job, "A decider");
        try {
            return transaction.ask(decider, answer -> context.putString(mark, answer.getName()));
        } catch (RuntimeException e) {
            throw transaction.transactions().explain(e) instanceof RuntimeException explained ? explained : e;
        } finally {
            transaction.transactions().close();
            context.remove(mark);
        }
    }

    private JobExecutionListener fenced(JobExecutionListener listeners) {
        return new JobExecutionListener() {
            @Override
            public void beforeJob(JobExecution job) {
                callListeners(job, "beforeJob", () -> listeners.beforeJob(job));
            }

            @Override
            public void afterJob(JobExecution job) {
                try {
                    callListeners(job, "afterJob", () -> listeners.afterJob(job));
                } catch (RuntimeException e) {
                    // Spring Batch would only log it, and what the listeners have written has been rolled back.
                    if (job instanceof FencedJobExecution && job.getStatus() == BatchStatus.COMPLETED) {
                        job.setStatus(BatchStatus.FAILED);
                        job.setExitStatus(ExitStatus.FAILED.addExitDescription(e));
                        job.addFailureException(e);
                    }
                    throw e;
                }
            }
        };
    }

    /** A mark in the job's context says in which launch the listeners' method of this name has committed. */
    private void callListeners(JobExecution any, String callback, Runnable listeners) {
        if (!(any instanceof FencedJobExecution job)) {
            listeners.run();
            return;
        }
        CallbackTransaction transaction = transactionOf(job, "A listener");
        StepTransactions transactions = transaction.transactions();
        FencedStepExecution execution = transactions.execution;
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
                    LoggerFactory.getLogger(JobCallbacks.class)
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
            transactions.reached(StepObserver.Point.AFTER_JOB_LISTENERS);
        } catch (RuntimeException e) {
            Throwable failure = transactions.explain(e);
            job.owner().reportFailure(failure);
            transactions.close();
            throw failure instanceof RuntimeException explained ? explained : e;
        } finally {
            job.inListeners(false);
        }
    }

    /** @param subject such as "A listener" */
    private CallbackTransaction transactionOf(FencedJobExecution job, String subject) {
        String name = job.getJobInstance().getJobName();
        return new CallbackTransaction(new StepTransactions(
                services,
                FencedStepExecution.standingFor(job),
                services.rules.ofListenersOfJob(name),
                new WriteGuard.Owner(subject + " of job '" + name + "'", "partita.jobs." + name),
                StepDatabase.none(),
                services.dataSources.ofBeansAnd(List.of())));
    }
}
