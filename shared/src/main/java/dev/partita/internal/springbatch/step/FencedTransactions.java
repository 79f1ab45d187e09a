package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.BusinessDatabaseException;
import dev.partita.internal.model.LedgerException;
import java.util.Optional;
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
record FencedTransactions(StepDatabase database, Supplier<ChunkLoop> loops) implements PlatformTransactionManager {

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            return original().getTransaction(definition);
        }
        execution.progress(loops).beginChunk();
        BusinessTransactions business = execution.commitIn(database);
        try {
            TransactionStatus transaction =
                    business == null ? database.watch().begin(original(), definition) : business.begin(definition);
            execution.inTransactionOf(database);
            return transaction;
        } catch (RuntimeException e) {
            // A fault-tolerant step would otherwise try again at once, and without end.
            throw business != null || e instanceof LedgerException
                    ? new FatalStepExecutionException("The chunk could not begin", e)
                    : e;
        }
    }

    /** A fault-tolerant step takes most exceptions for a reason to go on, and would leave the chunk's items behind. */
    @Override
    public void commit(TransactionStatus transaction) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            original().commit(transaction);
        } else if (transaction.isRollbackOnly()) {
            commit(execution, transaction);
        } else {
            try {
                Runnable afterCommit = checkpointOrRollBack(execution, transaction);
                commit(execution, transaction);
                afterCommit.run();
            } catch (RuntimeException e) {
                throw new FatalStepExecutionException("The chunk could not be committed", e);
            }
        }
    }

    @Override
    public void rollback(TransactionStatus transaction) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            original().rollback(transaction);
            return;
        }
        execution.inTransactionOf(null);
        BusinessTransactions business = execution.commitIn(database);
        if (business == null) {
            database.watch().end(() -> original().rollback(transaction));
        } else {
            business.rollBack(transaction);
        }
    }

    PlatformTransactionManager original() {
        return database.manager();
    }

    static void rollBackAfter(Throwable failure, PlatformTransactionManager manager, TransactionStatus transaction) {
        try {
            manager.rollback(transaction);
        } catch (RuntimeException broken) {
            failure.addSuppressed(broken);
        }
    }

    private void commit(FencedStepExecution execution, TransactionStatus transaction) {
        execution.inTransactionOf(null);
        BusinessTransactions business = execution.commitIn(database);
        if (business == null) {
            database.watch().end(() -> original().commit(transaction));
        } else {
            business.commit(transaction);
        }
    }

    private Runnable checkpointOrRollBack(FencedStepExecution execution, TransactionStatus transaction) {
        try {
            Optional.ofNullable(execution.business()).ifPresent(BusinessTransactions::requireNotCutOff);
            database.uncovered().check(execution);
            return execution.progress(loops).checkpoint();
        } catch (RuntimeException | Error e) {
            try {
                rollback(transaction);
            } catch (BusinessDatabaseException broken) {
                broken.initApplicationException(e);
                throw broken;
            } catch (RuntimeException broken) {
                e.addSuppressed(broken);
            }
            throw e;
        }
    }
}
