package dev.partita.internal.ledger.business;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.ledger.sql.LedgerPools;
import dev.partita.internal.model.BusinessDatabaseException;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The DataSource that a step commits on, where that is not the JobRepository's. It may route to several databases. */
public final class BusinessDatabase {

    private static final Logger log = LoggerFactory.getLogger(BusinessDatabase.class);
    private static final int PROBE_SECONDS = 5;

    private final BusinessDatabases settings;
    private final DataSource source;
    private final @Nullable PlatformTransactionManager manager;
    private final Routes routes;
    private final JdbcTemplate jdbc;

    private volatile boolean tried;

    BusinessDatabase(BusinessDatabases settings, DataSource source, @Nullable PlatformTransactionManager manager) {
        this.settings = settings;
        this.source = source;
        this.manager = manager;
        this.routes = new Routes(source);
        this.jdbc = new JdbcTemplate(source);
    }

    /** See {@link Routes#current}. */
    public String route() {
        return routes.current();
    }

    public StepCheckpointTable tableAt(String route) {
        return new StepCheckpointTable(() -> routes.taking(route), settings.ledger());
    }

    private boolean isInTransaction() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder;
    }

    /**
     * Throws if the database lacks the table, or rights on it. A database that does not answer is checked when a step
     * first commits there, and so are those behind a router.
     */
    public void validate() {
        try {
            if (!routes.exist()) {
                UUID row = UUID.randomUUID();
                tableAt("").add(row, false, jdbc);
                tableAt("").closeAndRead(row);
                tableAt("").delete(row);
            }
        } catch (RuntimeException e) {
            if (!Fault.isTemporary(e)) {
                throw e;
            }
            log.warn(
                    "A business database could not be checked: {}",
                    Failure.of(e).summary());
        }
    }

    /**
     * Returns the step's failure as it is, unless an outage of this database has caused it. The failure does not say
     * which database it met, so this one is asked whether it answers.
     */
    public Throwable explain(Throwable failure) {
        List<Throwable> causes = Failure.causes(failure);
        if (!Fault.isOutage(failure)
                || causes.stream()
                        .anyMatch(cause ->
                                cause instanceof BusinessDatabaseException || cause instanceof LedgerException)) {
            return failure;
        }
        HikariDataSource pool = LedgerPools.hikari(source);
        String poolName = pool == null ? null : pool.getPoolName();
        if (causes.stream().anyMatch(cause -> Fault.isTimeoutOf(poolName, cause)) || !answers()) {
            return BusinessDatabaseException.unavailable(failure);
        }
        // This one may have restarted since it broke a connection. If another system is down, the next attempt will
        // fail to connect to that, which is the job's failure.
        boolean couldNotConnect = Failure.hasSqlState(failure, "08001")
                || causes.stream()
                        .anyMatch(cause -> cause instanceof SQLTransientConnectionException
                                || cause instanceof CannotGetJdbcConnectionException);
        return couldNotConnect ? failure : BusinessDatabaseException.disconnected(failure);
    }

    /** Adds a row for a step's checkpoints. The first time, a trial shows that the step's transactions can reach it. */
    StepCheckpointTable.InTransaction addRow(UUID row, String route, @Nullable Connection idle) {
        // To ask for a second connection could wait for ever, if every slot did so at once.
        StepCheckpointTable table = idle == null
                ? tableAt(route)
                : new StepCheckpointTable(() -> new SingleConnectionDataSource(idle, true), settings.ledger());
        var statements = table.add(row, settings.createsTable(), jdbc);
        if (!tried && manager != null) {
            TransactionStatus trial = manager.getTransaction(TransactionDefinition.withDefaults());
            try {
                tried = isInTransaction() && statements.stage() == StepCheckpointTable.InTransaction.Stage.OPEN;
            } finally {
                manager.rollback(trial);
            }
            if (!tried) {
                tableAt(route).delete(row);
                throw new CannotFenceException(
                        "its %s does not run its transactions on the connections of its DataSource. For JPA, give the EntityManagerFactory a JpaVendorAdapter and that DataSource"
                                .formatted(manager.getClass().getSimpleName()),
                        null);
            }
        }
        return statements;
    }

    boolean isOn(BusinessDatabase other) {
        return BusinessDatabases.isSame(source, other.source);
    }

    /** Throws if it seems that the step's code will choose the database inside each transaction. */
    void requireRoute() {
        if (routes.areChosenByFirstStatement() && route().isEmpty()) {
            throw new CannotFenceException(
                    "its DataSource has no lookup key when its transaction begins. Choose the database before that, in a ContextPropagator or a step's listener",
                    null);
        }
    }

    /** Partita must not send the first statement if that would choose the route before the step's code has. */
    boolean maySendFirstStatement() {
        return !routes.areChosenByFirstStatement();
    }

    private boolean answers() {
        try (Connection connection = source.getConnection()) {
            return connection.isValid(PROBE_SECONDS);
        } catch (SQLException e) {
            return false;
        } catch (RuntimeException e) {
            // As when a router finds no key on this thread. That says nothing against the database.
            return !Fault.isOutage(e);
        }
    }
}
