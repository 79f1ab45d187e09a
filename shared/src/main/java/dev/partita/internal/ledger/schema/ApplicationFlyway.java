package dev.partita.internal.ledger.schema;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Keeps the application's own Flyway from mistaking Partita's tables for an existing application schema.
 *
 * <p>If another node has already created Partita's tables in a new database, that Flyway would refuse the schema as not
 * empty or, with {@code baselineOnMigrate}, skip its first migration. This class creates an empty history table for it,
 * and it then runs all its migrations.
 */
public final class ApplicationFlyway implements BeanPostProcessor {

    private static final Logger log = LoggerFactory.getLogger(ApplicationFlyway.class);

    private static final String HOLDS_ONLY_PARTITA_TABLES = """
            with relation as (
                select relname::text as name, obj_description(pg_class.oid, 'pg_class') as remark
                from pg_class join pg_namespace on pg_namespace.oid = relnamespace
                where nspname = any (:schemas) and relkind in ('r', 'p', 'v', 'm', 'f', 'S')
                  and not exists (select from pg_depend where objid = pg_class.oid and deptype = 'e')),
            batch as (select left(name, -length('job_instance')) as prefix from relation where remark = :mark)
            select coalesce(bool_and(starts_with(name, 'partita_') or exists (
                select from batch
                where starts_with(name, prefix) and substr(name, length(prefix) + 1) ~ '^(job|step)_(instance|execution)'
            )), false)
            from relation
            """;

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof Flyway flyway && flyway.getConfiguration().getDataSource() != null) {
            try (Connection connection =
                    flyway.getConfiguration().getDataSource().getConnection()) {
                if (connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
                    connection.setAutoCommit(true);
                    startHistory(flyway.getConfiguration(), connection);
                }
            } catch (SQLException | DataAccessException e) {
                // Flyway connects next, and will retry or report the problem itself.
                log.debug("Left the Flyway '{}' to itself", name, e);
            }
        }
        return bean;
    }

    private static void startHistory(Configuration flyway, Connection connection) throws SQLException {
        List<String> schemas = new ArrayList<>(List.of(flyway.getSchemas()));
        String defaultSchema = flyway.getDefaultSchema() != null
                ? flyway.getDefaultSchema()
                : schemas.isEmpty() ? requireNonNullElse(connection.getSchema(), "") : schemas.get(0);
        schemas.add(defaultSchema);
        JdbcTemplate session = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        if (JdbcClient.create(session)
                .sql(HOLDS_ONLY_PARTITA_TABLES)
                .param("schemas", schemas.toArray(String[]::new))
                .param("mark", SchemaScript.MARK)
                .query(Boolean.class)
                .single()) {
            String table = SchemaScript.quoted(defaultSchema) + "." + SchemaScript.quoted(flyway.getTable());
            session.execute(SchemaScript.historyTable(table));
            log.info("The schema holds only Partita's tables. Created {}, so that Flyway takes it for new", table);
        }
    }
}
