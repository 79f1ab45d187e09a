package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.BusinessDatabaseException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.listener.ItemWriteListener;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.Retryable;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Undoes a failed write before a fault-tolerant step retries it. Spring Batch retries in the same transaction, which
 * would double what the writer had written. Only for plain JDBC: an ORM would not know that its rows were undone.
 */
final class RetrySavepoints<O> implements ItemWriteListener<O>, RetryListener {

    private static final ThreadLocal<@Nullable Savepoint> beforeWrite = new ThreadLocal<>();

    private final TransactionWatch transactions;

    private RetrySavepoints(TransactionWatch transactions) {
        this.transactions = transactions;
    }

    static <O> void installIn(ChunkOrientedStep<?, O> step, TransactionWatch transactions) {
        RetrySavepoints<O> savepoints = new RetrySavepoints<>(transactions);
        step.registerItemWriteListener(savepoints);
        step.registerRetryListener(savepoints);
    }

    @Override
    public void beforeWrite(Chunk<? extends O> items) {
        Connection connection = connection();
        if (connection == null) {
            return;
        }
        // No listener hears of a write that a scan skips.
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                beforeWrite.remove();
            }
        });
        try {
            beforeWrite.set(connection.setSavepoint());
        } catch (SQLException e) {
            throw new UncategorizedSQLException("Setting a savepoint", null, e);
        }
    }

    @Override
    public void beforeRetry(RetryPolicy policy, Retryable<?> retryable) {
        Savepoint savepoint = beforeWrite.get();
        Connection connection = connection();
        try {
            if (savepoint != null && connection != null) {
                connection.rollback(savepoint);
            }
        } catch (SQLException e) {
            BusinessTransactions business =
                    requireNonNull(FencedStepExecution.current()).business();
            // InnoDB answers a deadlock by undoing the whole transaction, so the whole chunk must be repeated.
            throw business == null
                    ? new UncategorizedSQLException("Undoing a failed write", null, e)
                    : business.cutOff(BusinessDatabaseException.rolledBack(e));
        }
    }

    @Override
    public void afterWrite(Chunk<? extends O> items) {
        beforeWrite.remove();
    }

    @Override
    public void onWriteError(Exception failure, Chunk<? extends O> items) {
        beforeWrite.remove();
    }

    private @Nullable Connection connection() {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            return null;
        }
        BusinessTransactions business = execution.business();
        return business == null
                ? transactions.connection()
                : business.database().connection();
    }
}
