package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.LedgerException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/**
 * The fence. It stands in for a step's transaction manager, so that a fenced execution has no way to commit but through
 * its store, which stores the checkpoint or refuses. It does not matter whether or when the step calls its
 * JobRepository.
 */
public record FencedTransactions(PlatformTransactionManager original, TransactionWatch watch, Supplier<ChunkLoop> loops)
        implements PlatformTransactionManager {

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            return original.getTransaction(definition);
        }
        execution.progress(loops).beginChunk();
        try {
            return watch.begin(original, definition);
        } catch (LedgerException e) {
            // A fault-tolerant step would otherwise try again at once, and without end.
            throw new FatalStepExecutionException("The chunk could not begin", e);
        }
    }

    /** A fault-tolerant step takes most exceptions for a reason to go on, and would leave the chunk's items behind. */
    @Override
    public void commit(TransactionStatus transaction) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null || transaction.isRollbackOnly()) {
            end(() -> original.commit(transaction));
            return;
        }
        try {
            Runnable afterCommit = checkpointOrRollBack(execution, transaction);
            end(() -> original.commit(transaction));
            afterCommit.run();
        } catch (RuntimeException e) {
            throw new FatalStepExecutionException("The chunk could not be committed", e);
        }
    }

    @Override
    public void rollback(TransactionStatus transaction) {
        end(() -> original.rollback(transaction));
    }

    static void rollBackAfter(Throwable failure, PlatformTransactionManager manager, TransactionStatus transaction) {
        try {
            manager.rollback(transaction);
        } catch (RuntimeException broken) {
            failure.addSuppressed(broken);
        }
    }

    private void end(Runnable commitOrRollback) {
        if (FencedStepExecution.current() == null) {
            commitOrRollback.run();
        } else {
            watch.end(commitOrRollback);
        }
    }

    private Runnable checkpointOrRollBack(FencedStepExecution execution, TransactionStatus transaction) {
        try {
            return execution.progress(loops).checkpoint();
        } catch (RuntimeException | Error e) {
            rollBackAfter(e, original, transaction);
            throw e;
        }
    }
}
