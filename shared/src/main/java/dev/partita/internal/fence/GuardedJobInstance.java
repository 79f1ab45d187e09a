package dev.partita.internal.fence;

import org.springframework.batch.core.job.JobInstance;

/** Routes the repository's questions about earlier step executions to a custodian. */
public final class GuardedJobInstance extends JobInstance implements Custodian.Ward {

    private final transient Custodian custodian;

    public GuardedJobInstance(JobInstance instance, Custodian custodian) {
        super(instance.getId(), instance.getJobName());
        this.custodian = custodian;
    }

    @Override
    public Custodian custodian() {
        return custodian;
    }
}
