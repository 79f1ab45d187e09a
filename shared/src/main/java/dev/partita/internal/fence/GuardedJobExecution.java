package dev.partita.internal.fence;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** A copy of a stored job execution that is itself stored through a custodian. */
public class GuardedJobExecution extends JobExecution implements Custodian.Ward {

    private final transient Custodian custodian;

    public GuardedJobExecution(JobExecution stored, Custodian custodian) {
        super(stored.getId(), new GuardedJobInstance(stored.getJobInstance(), custodian), stored.getJobParameters());
        this.custodian = custodian;
        setVersion(requireNonNull(stored.getVersion()));
        setStatus(stored.getStatus());
        setCreateTime(stored.getCreateTime());
        setExecutionContext(new ExecutionContext(stored.getExecutionContext()));
    }

    @Override
    public Custodian custodian() {
        return custodian;
    }

    @Override
    public boolean isStopping() {
        return super.isStopping() || (getStatus().isRunning() && custodian.wantsStop());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other != null && super.equals(other) && !isStrangerTo(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
