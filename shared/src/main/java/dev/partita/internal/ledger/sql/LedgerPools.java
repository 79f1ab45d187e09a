package dev.partita.internal.ledger.sql;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.model.NodeId;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;

/** Derives the ledger's connection pools from the JobRepository's DataSource. */
public final class LedgerPools {

    private static final int STATEMENT_CONNECTIONS = 4;

    /**
     * Every statement of the ledger is written to reach its rows through an index. The tables can grow by millions of
     * rows between two runs of ANALYZE, and with such stale statistics the planner would choose table scans, bitmap
     * scans, hash joins and merge joins. These settings rule those out, and keep one plan for each prepared statement.
     */
    private static final String SESSION_SETTINGS = """
            set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off;
            set enable_material = off; set jit = off; set max_parallel_workers_per_gather = 0;
            set plan_cache_mode = force_generic_plan; set lock_timeout = '2s'; set application_name = '%s'
            """;

    private LedgerPools() {}

    /** Returns how many connections the DataSource gives out at once, if it says. */
    public static OptionalInt sizeOf(DataSource dataSource) {
        HikariDataSource pool = hikari(dataSource);
        return pool == null ? OptionalInt.empty() : OptionalInt.of(pool.getMaximumPoolSize());
    }

    public static HikariDataSource forStatements(DataSource source, NodeId node) {
        HikariDataSource pool = derive(source, "partita-ledger", node.sessionName(), Duration.ofMinutes(2));
        pool.setMaximumPoolSize(STATEMENT_CONNECTIONS);
        pool.setConnectionTimeout(5_000);
        return pool;
    }

    /**
     * Returns a pool of one connection that stays open as long as the process lives. When that session disappears,
     * managers know that the process has died, without waiting for its lease to run out.
     */
    public static HikariDataSource forHeartbeat(DataSource source, NodeId node, Duration lease) {
        HikariDataSource pool =
                derive(source, "partita-heartbeat", node.sessionName() + NodeId.HEARTBEAT_SUFFIX, lease);
        pool.setMaximumPoolSize(1);
        pool.setMaxLifetime(0);
        pool.setConnectionTimeout(1_000);
        return pool;
    }

    private static HikariDataSource derive(DataSource source, String name, String session, Duration socketTimeout) {
        HikariDataSource original = hikari(source);
        HikariDataSource pool;
        if (original == null) {
            pool = DataSourceBuilder.derivedFrom(source)
                    .type(HikariDataSource.class)
                    .build();
        } else {
            pool = new HikariDataSource();
            original.copyStateTo(pool);
        }
        Properties driver = new Properties();
        driver.putAll(pool.getDataSourceProperties());
        driver.setProperty("socketTimeout", Long.toString(socketTimeout.toSeconds()));
        // The copy shares the original pool's Properties object, and the setter would change that for both pools.
        new DirectFieldAccessor(pool).setPropertyValue("dataSourceProperties", driver);

        String applicationSettings = pool.getConnectionInitSql() == null ? "" : pool.getConnectionInitSql() + ";\n";
        pool.setConnectionInitSql(applicationSettings + SESSION_SETTINGS.formatted(session));
        pool.setPoolName(name);
        pool.setAutoCommit(true);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.setMinimumIdle(0);
        pool.setValidationTimeout(1_000);
        pool.setInitializationFailTimeout(-1);
        pool.setRegisterMbeans(false);
        return pool;
    }

    private static @Nullable HikariDataSource hikari(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class);
    }
}
