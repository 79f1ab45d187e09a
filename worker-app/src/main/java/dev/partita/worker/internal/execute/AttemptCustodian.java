package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.Custodian;
import dev.partita.internal.ledger.Counts;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Stands in for the JobRepository during one attempt. A step stores its state half a dozen times, but only the update
 * inside a chunk's transaction tells the truth about committed work. That one passes the fence; the rest are dropped.
 */
final class AttemptCustodian implements Custodian {

    private final Attempt attempt;
    private final Checkpoints checkpoints;
    private @Nullable InnerSteps flow;

    AttemptCustodian(Attempt attempt, Checkpoints checkpoints) {
        this.attempt = attempt;
        this.checkpoints = checkpoints;
    }

    void runFlowWith(InnerSteps flow) {
        this.flow = flow;
    }

    @Override
    public void update(StepExecution step) {
        boolean inChunk = TransactionSynchronizationManager.isSynchronizationActive() && step.getEndTime() == null;
        if (flow != null) {
            flow.update(step, inChunk);
        } else if (inChunk) {
            checkpoints.storeWithChunk(Counts.of(step), step.getExecutionContext(), () -> {});
        }
    }

    @Override
    public void updateContext(StepExecution step) {}

    /** The job execution is the manager's. */
    @Override
    public void update(JobExecution job) {}

    /** A flow makes this call after each of its steps. */
    @Override
    public void updateContext(JobExecution job) {
        if (flow != null) {
            flow.concludeStep();
        }
    }

    @Override
    public StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context) {
        return betweenSteps(name).start(name, context);
    }

    @Override
    public @Nullable StepExecution lastStepExecution(JobInstance instance, String name) {
        return betweenSteps(name).arriveAt(name);
    }

    /** The partitioned step's retries and takeovers bound the starts, so an inner step's own limit is never spent. */
    @Override
    public long countStepExecutions(JobInstance instance, String name) {
        betweenSteps(name);
        return 0;
    }

    @Override
    public boolean wantsStop() {
        return attempt.stopAs() != null;
    }

    @Override
    public boolean hasLetGo() {
        return attempt.isAbandoned();
    }

    @Override
    public void inTransactionOn(@Nullable Connection connection) {
        attempt.inTransactionOn(connection);
    }

    private InnerSteps betweenSteps(String name) {
        if (flow == null || flow.isInStep()) {
            throw new IllegalStateException("A partition's step cannot run or look up the step '%s'".formatted(name));
        }
        return flow;
    }
}
