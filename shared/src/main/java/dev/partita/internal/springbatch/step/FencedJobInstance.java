package dev.partita.internal.springbatch.step;

import org.springframework.batch.core.job.JobInstance;

/** The instance of a running execution. The JobRepository refuses any write that names it, such as its deletion. */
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
