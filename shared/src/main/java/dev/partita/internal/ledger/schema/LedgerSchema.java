package dev.partita.internal.ledger.schema;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.sql.LedgerPools;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.io.IOException;
import java.net.URL;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Migrates or checks the ledger, and creates Spring Batch's tables if they are absent. Any node may be the first. */
public final class LedgerSchema {

    private static final int OLDEST_POSTGRESQL = 14;
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    /** A node whose database falls silent as it starts must fail, so that it can be started again. */
    static final int LONGEST_SILENCE_MILLIS = 30_000;

    private static final Duration LOCK_POLL = Duration.ofMillis(100);

    private LedgerSchema() {}

    /** Returns the ledger's id. */
    public static UUID prepare(BatchRepository batch, LedgerPools pools, SchemaMode mode) {
        SchemaScript script =
                new SchemaScript(batch.tablePrefix(), batch.stepSequence(), Migration.allIn(SchemaScript.LOCATION));
        return onOneSession(batch.dataSource(), (connection, application) -> {
            requirePostgresql(connection.getMetaData());
            if (!DirectConnection.isThroughPooler(connection) && pools.url() == null) {
                return prepare(application, script, mode);
            }
            try (HikariDataSource direct = pools.forSetup()) {
                DirectConnection.refuseTransactionMode(direct, pools.url() != null);
                return onOneSession(direct, (unused, ledger) -> {
                    DirectConnection.requireSameLedger(ledger, application);
                    return prepare(ledger, script, mode);
                });
            }
        });
    }

    static UUID prepare(DataSource dataSource, SchemaScript script, SchemaMode mode) {
        return onOneSession(dataSource, (connection, session) -> {
            Sql sql = new Sql(session, script.tablePrefix());
            // A migration must see what nodes have committed while it waited for its locks.
            int usualIsolation = connection.getTransactionIsolation();
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            try {
                SchemaCheck check = new SchemaCheck(sql, script);
                check.refuseNewerSchema();
                switch (mode) {
                    case MIGRATE -> migrateUnderLock(sql, session, script);
                    case VALIDATE -> check.requireAll();
                    case NONE -> check.requireLedger(mode);
                }
                check.refuseOlderSchema(mode);
                return idOf(sql, script.tablePrefix());
            } finally {
                if (!connection.isClosed()) {
                    connection.setTransactionIsolation(usualIsolation);
                }
            }
        });
    }

    private interface SessionWork {
        /** @param session gives out only that connection */
        UUID run(Connection connection, DataSource session) throws SQLException;
    }

    /** Flyway runs on this one connection too, so that a pool of any size will do. */
    private static UUID onOneSession(DataSource dataSource, SessionWork work) {
        try (Connection connection = dataSource.getConnection()) {
            int usualTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, LONGEST_SILENCE_MILLIS);
            try {
                connection.setAutoCommit(true);
                return work.run(connection, new SingleConnectionDataSource(connection, true));
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usualTimeout);
                }
            }
        } catch (SQLException e) {
            throw notPrepared(e);
        }
    }

    private static IllegalStateException notPrepared(SQLException cause) {
        return new IllegalStateException("Could not prepare Partita's tables: " + cause.getMessage(), cause);
    }

    private static void requirePostgresql(DatabaseMetaData database) throws SQLException {
        if (!database.getDatabaseProductName().equals("PostgreSQL")
                || database.getDatabaseMajorVersion() < OLDEST_POSTGRESQL) {
            throw new IllegalStateException("Partita needs PostgreSQL %d or later, but the JobRepository is on %s %s"
                    .formatted(
                            OLDEST_POSTGRESQL,
                            database.getDatabaseProductName(),
                            database.getDatabaseProductVersion()));
        }
    }

    private static void migrateUnderLock(Sql sql, DataSource session, SchemaScript script) {
        while (!sql.of("select pg_try_advisory_lock(hashtext('partita schema'))")
                .query(Boolean.class)
                .single()) {
            new Signal().await(LOCK_POLL);
            if (Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException("Interrupted while another node prepared Partita's tables");
            }
        }
        try {
            new JdbcTemplate(session).execute(script.batchTables());
            migrate(session, script);
        } catch (DataAccessException | FlywayException e) {
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof SQLException cause
                    && INSUFFICIENT_PRIVILEGE.equals(cause.getSQLState())) {
                throw new IllegalStateException(
                        ("The database's role may not create Partita's tables (%s). Have their owner run the SQL that"
                                        + " `./partita schema` prints, with --from if it is an upgrade, and set partita.schema=validate.")
                                .formatted(cause.getMessage()),
                        e);
            }
            throw e;
        } finally {
            sql.of("select pg_advisory_unlock(hashtext('partita schema'))")
                    .query()
                    .listOfRows();
        }
    }

    private static void migrate(DataSource session, SchemaScript script) {
        String[] folders = script.migrations().stream()
                .map(migration -> "classpath:" + migration.folder())
                .distinct()
                .toArray(String[]::new);
        Flyway.configure(new WithoutCallbacks())
                .dataSource(session)
                .configuration(Map.of("flyway.postgresql.transactional.lock", "false"))
                .callbacks(new UntimedMigrations())
                .locations(folders)
                .table(SchemaScript.HISTORY)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .placeholders(Map.of("prefix", script.tablePrefix()))
                .load()
                .migrate();
    }

    private static UUID idOf(Sql sql, String tablePrefix) {
        String stored = sql.of("select table_prefix from partita_ledger")
                .query(String.class)
                .single();
        if (!stored.equalsIgnoreCase(tablePrefix)) {
            throw new IllegalStateException(("The ledger in this schema belongs to the table prefix '%s', but this"
                            + " JobRepository uses '%s'. Give each prefix a schema of its own.")
                    .formatted(stored, tablePrefix));
        }
        return sql.of("select id from partita_ledger").query(UUID.class).single();
    }

    /** A migration of large tables may take any time. */
    private static final class UntimedMigrations extends BaseCallback {
        @Override
        public boolean supports(Event event, Context context) {
            return event == Event.BEFORE_EACH_MIGRATE;
        }

        @Override
        public void handle(Event event, Context context) {
            try {
                context.getConnection().setNetworkTimeout(Runnable::run, 0);
            } catch (SQLException e) {
                throw notPrepared(e);
            }
        }
    }

    /**
     * Hides the package db.callback from Partita's Flyway. Every Flyway runs the classes there, and no setting stops
     * it, but they are meant for the application's migrations.
     */
    private static final class WithoutCallbacks extends ClassLoader {

        WithoutCallbacks() {
            super(LedgerSchema.class.getClassLoader());
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return name.startsWith("db/callback") ? Collections.emptyEnumeration() : super.getResources(name);
        }
    }
}
