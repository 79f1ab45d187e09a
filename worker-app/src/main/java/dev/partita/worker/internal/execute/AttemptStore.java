package dev.partita.worker.internal.execute;

import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.springbatch.step.ExecutionStore;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.checkpoint.Checkpoints;
import dev.partita.worker.internal.flow.InnerSteps;
import java.sql.Connection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Stands in for the JobRepository during one attempt. A step stores its state half a dozen times, but only a checkpoint
 * tells the truth about committed work. That passes the fence; the rest is dropped.
 */
final class AttemptStore implements ExecutionStore {

    private final Attempt attempt;
    private final Checkpoints checkpoints;
    private final RunTable runs;
    private @Nullable InnerSteps flow;

    AttemptStore(Attempt attempt, Checkpoints checkpoints, RunTable runs) {
        this.attempt = attempt;
        this.checkpoints = checkpoints;
        this.runs = runs;
    }

    void runFlowWith(InnerSteps flow) {
        this.flow = flow;
    }

    @Override
    public Runnable checkpoint(FencedStepExecution step) {
        return flow != null
                ? flow.checkpoint(step)
                : checkpoints.storeWithChunk(
                        step.businessCheckpoint(), Counts.of(step), step.getExecutionContext(), checkpoints.journal());
    }

    @Override
    public BusinessCheckpoint.Registration registrationOf(FencedStepExecution step, String name) {
        return checkpoints.registrationOf(
                step.getJobExecution().getJobInstance().getId(), name);
    }

    @Override
    public boolean isAtLeastOnce() {
        return attempt.policy().atLeastOnce();
    }

    @Override
    public boolean isReplaced() {
        return checkpoints.isReplaced();
    }

    @Override
    public void streamsOpened(FencedStepExecution step) {
        if (flow != null) {
            flow.streamsOpened(step);
        } else {
            checkpoints.storeContext(step.getExecutionContext(), checkpoints.journal());
        }
    }

    @Override
    public void update(FencedStepExecution step) {
        if (step.getEndTime() != null) {
            if (step.visit() == null && step.getStatus() == BatchStatus.FAILED) {
                checkpoints.noteFailure(step.getExecutionContext());
            }
        } else if (!step.isFenced()
                && (flow == null || step.visit() != null)
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            // A step of an unknown kind, which has declared at-least-once, marks its checkpoints by this call.
            Runnable afterCommit = checkpoint(step);
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    afterCommit.run();
                }
            });
        }
    }

    @Override
    public void updateContext(FencedStepExecution step) {}

    @Override
    public void abandon(StepExecution step) {
        if (flow != null) {
            flow.abandon(step);
        }
    }

    /** The job execution is the manager's. All that a partition can ask of it is to stop, as a JobOperator does by this call. */
    @Override
    public void update(JobExecution job) {
        if (job.getStatus() == BatchStatus.STOPPING || job.getStatus() == BatchStatus.STOPPED) {
            runs.requestStop(job.getJobInstance().getId());
            attempt.stop(Outcome.STOPPED);
        } else if (job.getStatus() != BatchStatus.STARTED) {
            throw new IllegalStateException("A partition cannot make its job execution %s. Throw to fail the partition."
                    .formatted(job.getStatus()));
        }
    }

    /** A flow makes this call after each of its steps. */
    @Override
    public void updateContext(JobExecution job) {
        if (flow != null) {
            flow.concludeStep();
        }
    }

    @Override
    public StepExecution createStepExecution(String name, ExecutionContext context) {
        return betweenSteps(name).start(name, context);
    }

    @Override
    public @Nullable StepExecution arriveAt(String step) {
        return betweenSteps(step).arriveAt(step);
    }

    /** The partitioned step's retries and takeovers bound the starts, so an inner step's own limit is never spent. */
    @Override
    public long startsOf(String step) {
        betweenSteps(step);
        return 0;
    }

    @Override
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        return betweenSteps(name).decide(name, decider);
    }

    @Override
    public boolean wantsStop() {
        return attempt.stopAs() != null;
    }

    @Override
    public boolean cutOffIfOutage(Throwable failure) {
        return checkpoints.faultOf(failure, false) != Fault.JOB;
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
            throw new IllegalStateException(
                    "A partition's step cannot run '%s' inside itself. Make it a FlowStep.".formatted(name));
        }
        return flow;
    }
}
