package dev.partita.internal.springbatch.step;

import org.springframework.batch.core.job.JobInstance;

/** Routes the repository's questions about earlier step executions to a store. */
public final class FencedJobInstance extends JobInstance implements FencedExecution {

    private final transient ExecutionStore store;

    public FencedJobInstance(JobInstance instance, ExecutionStore store) {
        super(instance.getId(), instance.getJobName());
        this.store = store;
    }

    @Override
    public ExecutionStore store() {
        return store;
    }
}
