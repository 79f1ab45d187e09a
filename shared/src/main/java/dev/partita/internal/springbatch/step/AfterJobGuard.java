package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.PrivateFields;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.CompositeJobExecutionListener;
import org.springframework.batch.core.listener.JobExecutionListener;

/** Stands in for a job's listeners. Spring Batch only logs an exception from {@code afterJob}, even one of an outage. */
final class AfterJobGuard extends CompositeJobExecutionListener {

    private final CompositeJobExecutionListener listeners;

    private AfterJobGuard(CompositeJobExecutionListener listeners) {
        this.listeners = listeners;
    }

    static void installIn(AbstractJob job) {
        PrivateFields.set(
                job,
                "listener",
                new AfterJobGuard(PrivateFields.get(job, "listener", CompositeJobExecutionListener.class)));
    }

    @Override
    public void register(JobExecutionListener listener) {
        listeners.register(listener);
    }

    @Override
    public void beforeJob(JobExecution job) {
        listeners.beforeJob(job);
    }

    @Override
    public void afterJob(JobExecution job) {
        try {
            listeners.afterJob(job);
        } catch (RuntimeException e) {
            if (job instanceof FencedExecution fenced) {
                fenced.store().cutOffIfOutage(e);
            }
            throw e;
        }
    }
}
