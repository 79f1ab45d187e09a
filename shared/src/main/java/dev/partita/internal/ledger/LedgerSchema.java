package dev.partita.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.internal.fence.BatchRepository;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Creates and migrates the ledger, and Spring Batch's tables if they are absent. Any node may be the first. */
final class LedgerSchema {

    private static final int OLDEST_POSTGRESQL = 14;

    private LedgerSchema() {}

    /** Returns the ledger's id. */
    static UUID prepare(BatchRepository batch) {
        try (Connection connection = batch.dataSource().getConnection()) {
            requirePostgresql(connection.getMetaData());
            // Flyway runs on this one connection too, so that a pool of any size will do.
            DataSource session = new SingleConnectionDataSource(connection, true);
            connection.setAutoCommit(true);
            Sql sql = new Sql(session, batch.tablePrefix());
            sql.of("select pg_advisory_lock(hashtext('partita schema'))")
                    .query()
                    .listOfRows();
            try {
                createBatchTables(sql, session, batch);
                migrate(session, batch.tablePrefix());
                return idOf(sql, batch.tablePrefix());
            } finally {
                sql.of("select pg_advisory_unlock(hashtext('partita schema'))")
                        .query()
                        .listOfRows();
            }
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("Could not prepare Partita's tables: " + e.getMessage(), e);
        }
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

    private static void createBatchTables(Sql sql, DataSource session, BatchRepository batch) throws IOException {
        if (sql.of("select to_regclass('BATCH_JOB_INSTANCE') is null")
                .query(Boolean.class)
                .single()) {
            String script = new ClassPathResource("org/springframework/batch/core/schema-postgresql.sql")
                    .getContentAsString(UTF_8)
                    .replace("BATCH_STEP_EXECUTION_SEQ", "%SEQUENCE%")
                    .replace("BATCH_", batch.tablePrefix())
                    .replace("%SEQUENCE%", batch.stepSequence());
            // The driver sends a script as one transaction.
            new JdbcTemplate(session).execute(script);
        }
    }

    private static void migrate(DataSource session, String tablePrefix) {
        Flyway.configure(LedgerSchema.class.getClassLoader())
                .dataSource(session)
                .configuration(Map.of("flyway.postgresql.transactional.lock", "false"))
                .locations("classpath:dev/partita/ledger")
                .table("partita_schema_history")
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .placeholders(Map.of("prefix", tablePrefix))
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
}
