package dev.partita.worker.internal.attempt;

import dev.partita.PartitionAttempt;
import dev.partita.internal.model.Claim;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.core.io.WritableResource;

/** A partition's step execution during one attempt, or that of a step in its flow. */
final class PartitionExecution extends FencedStepExecution implements PartitionAttempt, Claim.Holder {

    private final transient Claim claim;
    private final String workerName;
    private final String idempotencyKey;
    private final transient OutputFiles files;
    private transient volatile @Nullable Throwable firstFailure;

    PartitionExecution(
            String step,
            @Nullable String visit,
            Claim claim,
            FencedJobExecution job,
            String workerName,
            String idempotencyKey,
            OutputFiles files) {
        super(claim.stepExecutionId(), step, job, visit);
        this.claim = claim;
        this.workerName = workerName;
        this.idempotencyKey = idempotencyKey;
        this.files = files;
        setVersion(0);
    }

    /** Returns an execution for a step of this one's flow. */
    PartitionExecution inner(String step, String visit) {
        return new PartitionExecution(step, visit, claim, job(), workerName, idempotencyKey, files);
    }

    OutputFiles files() {
        return files;
    }

    FencedJobExecution job() {
        return (FencedJobExecution) getJobExecution();
    }

    /** Also remembers the exception that fails the attempt. One that is added while the step is still running does not. */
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
    public WritableResource outputFile(Path target) {
        return files.open(target, visit());
    }

    @Override
    public boolean stopRequested() {
        return isTerminateOnly();
    }

    /**
     * Compares by identity. Spring Batch finds a step's scope by equality, and two attempts at one partition in the
     * same JVM must not share a reader.
     */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
