package dev.partita.internal.ledger.sql;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.objects.PrivateMember;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;

/**
 * Derives the ledger's connection pools from the JobRepository's DataSource.
 *
 * @param url where they connect to, if not where that DataSource does
 */
public record LedgerPools(DataSource source, @Nullable String url) {

    private static final int STATEMENT_CONNECTIONS = 4;

    /**
     * Every statement of the ledger is written to reach its rows through an index. The tables can grow by millions of
     * rows between two runs of ANALYZE, and with such stale statistics the planner would choose table scans, bitmap
     * scans, hash joins and merge joins. These settings rule those out, and keep one plan for each prepared statement.
     *
     * <p>A wait for a lock ends soon and is tried again, so that it can be reported. A statement timeout of the
     * database's is lifted, because a statement on a large plan that outlasts it would be tried again for ever.
     * {@link StandbyWait} needs the server's warnings.
     */
    private static final String SESSION_SETTINGS = """
            set enable_seqscan = off; set enable_bitmapscan = off; set enable_hashjoin = off; set enable_mergejoin = off;
            set enable_material = off; set jit = off; set max_parallel_workers_per_gather = 0;
            set plan_cache_mode = force_generic_plan; set default_transaction_isolation = 'read committed';
            set statement_timeout = 0; set lock_timeout = '2s'; set client_min_messages = warning;
            set application_name = '%s'
            """;

    /** Returns how many connections the DataSource gives out at once, if it says. */
    public static OptionalInt sizeOf(DataSource dataSource) {
        HikariDataSource pool = hikari(dataSource);
        return pool == null ? OptionalInt.empty() : OptionalInt.of(pool.getMaximumPoolSize());
    }

    /** Returns a pool of two connections that changes no setting of their sessions, for the checks at a node's start. */
    public HikariDataSource forSetup() {
        HikariDataSource pool = derive("partita-setup");
        pool.setMaximumPoolSize(2);
        pool.setInitializationFailTimeout(1);
        return pool;
    }

    HikariDataSource forStatements(NodeId node) {
        HikariDataSource pool = withSessions("partita-ledger", node.sessionName(), Duration.ofMinutes(2));
        pool.setMaximumPoolSize(STATEMENT_CONNECTIONS);
        pool.setConnectionTimeout(5_000);
        pool.setIdleTimeout(10_000);
        return pool;
    }

    /**
     * Returns a pool of one connection that stays open as long as the process lives. When that session disappears,
     * managers know that the process has died, without waiting for its lease to run out.
     */
    HikariDataSource forHeartbeat(NodeId node, Duration lease) {
        HikariDataSource pool = withSessions("partita-heartbeat", node.sessionName() + NodeId.HEARTBEAT_SUFFIX, lease);
        pool.setMaximumPoolSize(1);
        pool.setMaxLifetime(0);
        pool.setIdleTimeout(0);
        pool.setConnectionTimeout(1_000);
        return pool;
    }

    private HikariDataSource withSessions(String name, String session, Duration socketTimeout) {
        HikariDataSource pool = derive(name);
        Properties driver = new Properties();
        driver.putAll(pool.getDataSourceProperties());
        driver.setProperty("socketTimeout", Long.toString(socketTimeout.toSeconds()));
        // Hikari opens connections on one thread, so a login that gets no answer would hold up all others.
        driver.setProperty("loginTimeout", "10");
        // The copy shares the original pool's Properties object, and the setter would change that for both pools.
        PrivateMember.POOL_PROPERTIES.set(pool, driver);

        String applicationSettings = pool.getConnectionInitSql() == null ? "" : pool.getConnectionInitSql() + ";\n";
        pool.setConnectionInitSql(applicationSettings + SESSION_SETTINGS.formatted(session));
        // Otherwise Hikari asks its first connection for the level, and if that one breaks, can never set up another.
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.setValidationTimeout(1_000);
        pool.setInitializationFailTimeout(-1);
        return pool;
    }

    private HikariDataSource derive(String name) {
        HikariDataSource original = hikari(source);
        HikariDataSource pool;
        if (original == null) {
            pool = DataSourceBuilder.derivedFrom(source)
                    .type(HikariDataSource.class)
                    .build();
        } else {
            pool = new HikariDataSource();
            original.copyStateTo(pool);
            if (pool.getCredentialsProvider() == null) {
                // Asked for each new connection, so that a rotated password applies here too.
                pool.setCredentialsProvider(original::getCredentials);
            }
        }
        if (url != null) {
            pool.setDataSource(null);
            pool.setDataSourceClassName(null);
            pool.setJdbcUrl(url);
        }
        pool.setPoolName(name);
        pool.setAutoCommit(true);
        pool.setTransactionIsolation(null);
        pool.setMinimumIdle(0);
        pool.setRegisterMbeans(false);
        return pool;
    }

    public static @Nullable HikariDataSource hikari(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class);
    }
}
