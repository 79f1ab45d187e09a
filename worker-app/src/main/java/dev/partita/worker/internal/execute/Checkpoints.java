package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.ContextCodec;
import dev.partita.internal.fence.Custodian;
import dev.partita.internal.fence.TransactionWatch;
import dev.partita.internal.ledger.AttemptTable;
import dev.partita.internal.ledger.Counts;
import dev.partita.internal.ledger.Ending;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Stands in for the JobRepository during one attempt. A step stores its state half a dozen times, but only the update
 * inside a chunk's transaction tells the truth about committed work. That one passes the fence; the rest are dropped.
 */
final class Checkpoints implements Custodian {

    private final Attempt attempt;
    private final AttemptTable attempts;
    private final ContextCodec contexts;
    private final TransactionWatch transactions;

    /** Null after a rollback, when it is not certain. */
    private volatile @Nullable String storedContext;

    private volatile boolean refused;

    Checkpoints(Attempt attempt, AttemptTable attempts, ContextCodec contexts, TransactionWatch transactions) {
        this.attempt = attempt;
        this.attempts = attempts;
        this.contexts = contexts;
        this.transactions = transactions;
        this.storedContext = attempt.claim().context();
    }

    @Override
    public void update(StepExecution step) {
        if (!TransactionSynchronizationManager.isSynchronizationActive() || step.getEndTime() != null) {
            return;
        }
        Counts counts = Counts.of(step);
        String context = contexts.write(step.getExecutionContext());
        step.getExecutionContext().clearDirtyFlag();
        String changed = context.equals(storedContext) ? null : context;
        boolean inChunk = transactions.connection() != null;
        if (inChunk) {
            store(counts, changed, true);
        }
        storedContext = null;
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                // At least once: a checkpoint that cannot commit with the work must not get ahead of it.
                if (!inChunk) {
                    store(counts, changed, false);
                }
                storedContext = context;
                if (changed != null) {
                    attempt.noteProgress();
                }
            }
        });
    }

    private void store(Counts counts, @Nullable String context, boolean inChunk) {
        if (!attempts.checkpoint(attempt.claim(), counts, context, inChunk)) {
            refused = true;
            throw new IllegalStateException(
                    "Attempt %d at partition '%s' has been taken over, so its chunk must not commit"
                            .formatted(
                                    attempt.claim().key().number(),
                                    attempt.claim().name()));
        }
    }

    /** Waits until the claim is on disk, so that no crash of the database can make this attempt unhappen. */
    void makeClaimDurable() {
        store(attempt.claim().counts(), null, false);
    }

    boolean wasRefused() {
        return refused;
    }

    Ending.Completion completion(StepExecution step) {
        boolean untouched = !step.getExecutionContext().isDirty() && ContextCodec.isPlain(step.getExecutionContext());
        String context =
                untouched && storedContext != null ? storedContext : contexts.write(step.getExecutionContext());
        return new Ending.Completion(
                step.getExitStatus(),
                Counts.of(step),
                attempt.claim().counts(),
                context.equals(storedContext) ? null : context);
    }

    @Override
    public void updateContext(StepExecution step) {}

    /** The job execution is the manager's. */
    @Override
    public void update(JobExecution job) {}

    @Override
    public void updateContext(JobExecution job) {}

    @Override
    public StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context) {
        throw nestedStep(name);
    }

    @Override
    public @Nullable StepExecution lastStepExecution(JobInstance instance, String name) {
        throw nestedStep(name);
    }

    @Override
    public long countStepExecutions(JobInstance instance, String name) {
        throw nestedStep(name);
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

    private static IllegalStateException nestedStep(String name) {
        return new IllegalStateException("A partition cannot run or look up the inner step '%s'".formatted(name));
    }
}
