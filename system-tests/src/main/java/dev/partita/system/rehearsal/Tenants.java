package dev.partita.system.rehearsal;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.ContextPropagator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** A database for each tenant, chosen by the job parameter {@code tenant}. */
final class Tenants extends AbstractRoutingDataSource implements AutoCloseable {

    private static final String KEY = "tenant";
    private static final ThreadLocal<@Nullable String> current = new ThreadLocal<>();

    private final Map<Object, Object> pools = new HashMap<>();

    /** @param urls by tenant, with the user and the password in them */
    Tenants(Map<String, String> urls) {
        urls.forEach((tenant, url) -> {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setPoolName(tenant);
            pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
            pool.setMinimumIdle(0);
            pool.setIdleTimeout(10_000);
            pool.setConnectionTimeout(2_000);
            pool.setInitializationFailTimeout(-1);
            pools.put(tenant, pool);
        });
        setTargetDataSources(pools);
        afterPropertiesSet();
    }

    static ContextPropagator propagator() {
        return new ContextPropagator() {
            @Override
            public Map<String, String> capture(String job, JobParameters parameters) {
                String tenant = parameters.getString(KEY);
                return tenant == null ? Map.of() : Map.of(KEY, tenant);
            }

            @Override
            public Scope restore(Map<String, String> values) {
                String before = current.get();
                current.set(values.get(KEY));
                return () -> current.set(before);
            }
        };
    }

    @Override
    protected @Nullable Object determineCurrentLookupKey() {
        return current.get();
    }

    @Override
    public void close() {
        pools.values().forEach(pool -> ((HikariDataSource) pool).close());
    }
}
