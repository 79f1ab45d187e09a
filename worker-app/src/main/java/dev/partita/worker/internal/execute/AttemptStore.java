package dev.partita.worker.internal.execute;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.file.FileTable;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import dev.partita.internal.springbatch.step.TransactionWatch;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.PartitionExecution;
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

/** Stores one attempt's checkpoints. Its end is recorded by the {@link AttemptRunner}. */
final class AttemptStore implements StepOwner {

    private final Attempt attempt;
    private final Checkpoints checkpoints;
    private final Ledger ledger;
    private final TransactionWatch transactions;
    private final JobScopes jobs;
    private final Thread slot = Thread.currentThread();
    private @Nullable InnerSteps flow;

    AttemptStore(
            Attempt attempt, Checkpoints checkpoints, Ledger ledger, TransactionWatch transactions, JobScopes jobs) {
        this.jobs = jobs;
        this.attempt = attempt;
        this.checkpoints = checkpoints;
        this.ledger = ledger;
        this.transactions = transactions;
    }

    void runFlowWith(InnerSteps flow) {
        this.flow = flow;
    }

    @Override
    public Runnable checkpoint(FencedStepExecution step) {
        return flow != null && step.visit() != null
                ? flow.checkpoint(step)
                : checkpoints.storeWithChunk(
                        step.businessCheckpoint(),
                        Counts.of(step),
                        step.getExecutionContext(),
                        checkpoints.journalFor(step));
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
    public FileTable fileTable() {
        return checkpoints.files().table();
    }

    @Override
    public ItemKeyStore itemKeysOf(FencedStepExecution step) {
        return checkpoints.sendingWithCheckpoints(ledger.itemKeys(
                step.getJobExecution().getJobInstance().getId(), () -> transactions.connection() != null));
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
            checkpoints.storeContext(step.getExecutionContext(), checkpoints.journalFor(step));
        }
    }

    @Override
    public ExecutionContext committedContextOf(FencedStepExecution step) {
        return flow != null && step.visit() != null ? flow.committedContextOf(step) : checkpoints.committedContext();
    }

    @Override
    public long launch() {
        return attempt.claim().settings().launch();
    }

    @Override
    public ContextPropagator.Scope enterContext() {
        return Thread.currentThread().equals(slot) ? () -> {} : jobs.openContext(attempt.claim());
    }

    @Override
    public void workEnds(FencedStepExecution step, boolean rolledBack) {
        if (step.visit() == null && step.getStatus() == BatchStatus.FAILED) {
            checkpoints.noteFailure(step.getExecutionContext());
        }
    }

    /** A flow may have a transition for the failure of one of its steps, so that is an outcome even with a retry left. */
    @Override
    public boolean endsHere(FencedStepExecution step) {
        if (attempt.isCancelled() || checkpoints.faultOf((PartitionExecution) step) != Fault.JOB) {
            return false;
        }
        return switch (step.getStatus()) {
            case FAILED -> step.visit() != null || !attempt.hasRetryLeft();
            case STOPPED, STOPPING -> attempt.stopAs() == null || attempt.stopAs() == Outcome.STOPPED;
            default -> true;
        };
    }

    @Override
    public void stepEnds(FencedStepExecution step) {
        if (flow != null && step.visit() != null) {
            flow.concludeStep();
        }
    }

    /** A step of an unknown kind, which has declared at-least-once, marks its checkpoints by this call. */
    @Override
    public void update(FencedStepExecution step) {
        if (step.getEndTime() != null) {
            workEnds(step, false);
        } else if ((flow == null || step.visit() != null)
                && TransactionSynchronizationManager.isSynchronizationActive()) {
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
    public void markAbandoned(StepExecution step) {
        if (flow != null) {
            flow.markAbandoned(step);
        }
    }

    /** The job execution is the manager's. All that a partition can ask of it is to stop, as a JobOperator does by this call. */
    @Override
    public void update(JobExecution job) {
        if (job.getStatus() == BatchStatus.STOPPING || job.getStatus() == BatchStatus.STOPPED) {
            ledger.runs().requestStop(job.getJobInstance().getId());
            attempt.stop(Outcome.STOPPED);
        } else if (job.getStatus() != BatchStatus.STARTED) {
            throw new IllegalStateException("A partition cannot make its job execution %s. Throw to fail the partition."
                    .formatted(job.getStatus()));
        }
    }

    /** The partition's changes to it commit with its checkpoints. */
    @Override
    public void updateContext(JobExecution job) {}

    @Override
    public FencedStepExecution createStepExecution(String name, ExecutionContext context) {
        return betweenSteps(name).start(name, context);
    }

    @Override
    public @Nullable EarlierVisit arriveAt(String step) {
        return betweenSteps(step).arriveAt(step);
    }

    /** The partitioned step's retries and takeovers bound the starts, so an inner step's own limit is never spent. */
    @Override
    public long startsOf(String step) {
        betweenSteps(step);
        return 0;
    }

    @Override
    public long storedEndsOf(FencedStepExecution step) {
        return checkpoints.failedAndStoppedAttempts();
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
    public boolean isInfrastructureFailure(Throwable failure) {
        return checkpoints.faultOf(failure, false) != Fault.JOB;
    }

    @Override
    public boolean isBeingReplaced() {
        return attempt.isCancelled();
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
