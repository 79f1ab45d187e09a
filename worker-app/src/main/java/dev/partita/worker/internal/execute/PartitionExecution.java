package dev.partita.worker.internal.execute;

import dev.partita.PartitionAttempt;
import dev.partita.internal.fence.Custodian;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.ledger.Claim;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;

/** A partition's step execution during one attempt. */
final class PartitionExecution extends GuardedStepExecution implements PartitionAttempt, Claim.Holder {

    private final transient Claim claim;
    private final String workerName;
    private final String idempotencyKey;
    private transient volatile @Nullable Throwable firstFailure;

    PartitionExecution(Claim claim, JobExecution job, Custodian custodian, String workerName, String idempotencyKey) {
        super(claim.stepExecutionId(), claim.terms().workerStep() + ":" + claim.name(), job, custodian);
        this.claim = claim;
        this.workerName = workerName;
        this.idempotencyKey = idempotencyKey;
        setVersion(0);
        claim.counts().applyTo(this);
    }

    /**
     * Notes what fails the attempt: the step's own exception, or one from a listener or stream that Spring Batch swallows
     * after it has set COMPLETED. What a running step merely adds to its list of failures does not.
     */
    @Override
    public void addFailureException(Throwable failure) {
        super.addFailureException(failure);
        boolean interruption =
                failure instanceof JobInterruptedException || failure.getCause() instanceof JobInterruptedException;
        if (firstFailure == null && !interruption && !getStatus().isRunning()) {
            firstFailure = failure;
        }
    }

    @Nullable
    Throwable firstFailure() {
        return firstFailure;
    }

    @Override
    public Claim claim() {
        return claim;
    }

    @Override
    public String partitionName() {
        return claim.name();
    }

    @Override
    public int number() {
        return claim.key().number();
    }

    @Override
    public String idempotencyKey() {
        return idempotencyKey;
    }

    @Override
    public String workerName() {
        return workerName;
    }

    @Override
    public boolean stopRequested() {
        return isTerminateOnly();
    }

    /** Step scope is keyed by equality, and two attempts in one JVM must not share a reader. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
