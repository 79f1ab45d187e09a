package dev.partita.internal.springbatch.step;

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
public record FencedTransactions(PlatformTransactionManager original, Supplier<ChunkLoop> loops)
        implements PlatformTransactionManager {

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution != null) {
            execution.progress(loops).beginChunk();
        }
        return original.getTransaction(definition);
    }

    /** A fault-tolerant step takes most exceptions for a reason to go on, and would leave the chunk's items behind. */
    @Override
    public void commit(TransactionStatus transaction) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null || transaction.isRollbackOnly()) {
            original.commit(transaction);
            return;
        }
        try {
            Runnable afterCommit = checkpointOrRollBack(execution, transaction);
            original.commit(transaction);
            afterCommit.run();
        } catch (RuntimeException e) {
            throw new FatalStepExecutionException("The chunk could not be committed", e);
        }
    }

    @Override
    public void rollback(TransactionStatus transaction) {
        original.rollback(transaction);
    }

    private Runnable checkpointOrRollBack(FencedStepExecution execution, TransactionStatus transaction) {
        try {
            return execution.progress(loops).checkpoint();
        } catch (RuntimeException | Error e) {
            try {
                original.rollback(transaction);
            } catch (RuntimeException broken) {
                e.addSuppressed(broken);
            }
            throw e;
        }
    }
}
