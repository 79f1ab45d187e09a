package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Names the database session of each fenced transaction after this node. If the node freezes, a manager finds those
 * sessions by that name and ends them, which frees their locks.
 */
public final class TransactionWatch {

    private static final Logger log = LoggerFactory.getLogger(TransactionWatch.class);

    private final DataSource dataSource;
    private final String sessionName;
    private final Listener listener = new Listener();

    public TransactionWatch(DataSource dataSource, String sessionName) {
        this.dataSource = dataSource;
        this.sessionName = sessionName;
    }

    public synchronized void watch(PlatformTransactionManager transactions) {
        if (transactions instanceof ConfigurableTransactionManager manager
                && !manager.getTransactionExecutionListeners().contains(listener)) {
            // A new list, because other threads may be reading the old one.
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(listener);
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    /** Returns the connection of this thread's transaction on the repository's database, if it has one. */
    public @Nullable Connection connection() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                        && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                        && holder.getConnectionHandle() != null
                        && !isAutoCommit(holder.getConnection())
                ? holder.getConnection()
                : null;
    }

    /** Tells whether this thread's transaction has sent nothing, and nobody but its step is waiting for its commit. */
    public boolean isEmpty() {
        Connection connection = connection();
        try {
            // An ORM, which writes at the commit, has bound a resource or registered a synchronization of its own.
            return connection != null
                    && connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.IDLE
                    && TransactionSynchronizationManager.getResourceMap().size() == 1
                    && TransactionSynchronizationManager.getSynchronizations().size() == 1;
        } catch (SQLException closed) {
            return false;
        }
    }

    /** Names the session of this thread's transaction. The driver sends nothing if it has that name already. */
    public void nameSession() {
        Connection connection = connection();
        try {
            if (connection != null) {
                connection.setClientInfo("ApplicationName", sessionName);
            }
        } catch (SQLException e) {
            log.debug("Could not name the session; the transaction's first statement will report the cause", e);
        }
    }

    /** Apart from the bean, because Boot would hand a listener bean to the transaction manager that it depends on. */
    private final class Listener implements TransactionExecutionListener {

        private static final ThreadLocal<@Nullable TransactionExecution> outermost = new ThreadLocal<>();

        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            FencedStepExecution execution = failure == null ? FencedStepExecution.current() : null;
            if (execution != null) {
                nameSession();
                if (outermost.get() == null) {
                    outermost.set(transaction);
                    execution.store().inTransactionOn(connection());
                }
            }
        }

        @Override
        public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
            ended(transaction);
        }

        @Override
        public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
            ended(transaction);
        }

        private void ended(TransactionExecution transaction) {
            if (transaction.equals(outermost.get())) {
                outermost.remove();
                requireNonNull(FencedStepExecution.current()).store().inTransactionOn(null);
            }
        }
    }

    private static boolean isAutoCommit(Connection connection) {
        try {
            return connection.getAutoCommit();
        } catch (SQLException closed) {
            // Only a transaction keeps a broken connection bound. Its next statement fails, as it should.
            return false;
        }
    }
}
