package dev.partita.internal.springbatch.step;

import org.springframework.batch.core.job.JobInstance;

/** Routes the repository's questions about earlier step executions to a store. */
public final class FencedJobInstance extends JobInstance implements FencedExecution {

    private final transient StepOwner owner;

    public FencedJobInstance(JobInstance instance, StepOwner owner) {
        super(instance.getId(), instance.getJobName());
        this.owner = owner;
    }

    @Override
    public StepOwner owner() {
        return owner;
    }
}
