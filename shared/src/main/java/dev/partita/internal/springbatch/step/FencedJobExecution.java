package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** A copy of a stored job execution that is itself stored through a store. */
public class FencedJobExecution extends JobExecution implements FencedExecution {

    /** The JobRepository refuses any write that names the instance of a running execution, such as its deletion. */
    private static final class Instance extends JobInstance implements FencedExecution {

        private final transient StepOwner owner;

        Instance(JobInstance stored, StepOwner owner) {
            super(stored.getId(), stored.getJobName());
            this.owner = owner;
        }

        @Override
        public StepOwner owner() {
            return owner;
        }
    }

    private final transient StepOwner owner;
    private transient volatile boolean inListeners;

    public FencedJobExecution(JobExecution stored, StepOwner owner) {
        super(stored.getId(), new Instance(stored.getJobInstance(), owner), stored.getJobParameters());
        this.owner = owner;
        setVersion(requireNonNull(stored.getVersion()));
        setStatus(stored.getStatus());
        setCreateTime(stored.getCreateTime());
        setExecutionContext(new ExecutionContext(stored.getExecutionContext()));
    }

    @Override
    public StepOwner owner() {
        return owner;
    }

    /** Tells whether its listeners are running. What they ask the JobRepository to store is stored after them. */
    public boolean isInListeners() {
        return inListeners;
    }

    void inListeners(boolean inListeners) {
        this.inListeners = inListeners;
    }

    @Override
    public boolean isStopping() {
        return super.isStopping() || (getStatus().isRunning() && owner.wantsStop());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other != null && super.equals(other) && !hasOtherOwnerThan(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
