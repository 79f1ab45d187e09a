package dev.partita.internal.ledger.sql;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.partita.internal.model.Fault;
import dev.partita.internal.objects.PrivateMember;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/**
 * Mends two habits of HikariCP in the pools that jobs use. It sets private fields, because a pool that has started accepts
 * no settings.
 *
 * <p>After some errors, such as 0A000, a pool closes a connection that is well. The rollback then fails, and the job's
 * own error would look like a lost connection.
 *
 * <p>If a pool's first connection breaks while the pool asks for its isolation level, the pool never sets up another.
 */
public final class HikariRepairs {

    private static final Logger log = LoggerFactory.getLogger(HikariRepairs.class);

    private static final int LEVEL_UNKNOWN = -1;

    private static final Set<DataSource> seen =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** The pools that have yet to learn their isolation level. */
    private static final Set<HikariDataSource> starting = Collections.newSetFromMap(new WeakHashMap<>());

    private HikariRepairs() {}

    /** Covers the pools that the DataSource is, wraps or routes to. */
    public static void applyTo(@Nullable DataSource source) {
        if (source == null) {
            return;
        }
        try {
            if (AopProxyUtils.getSingletonTarget(source) instanceof DataSource advised) {
                applyTo(advised);
            } else if (source instanceof AbstractRoutingDataSource router) {
                router.getResolvedDataSources().values().forEach(HikariRepairs::applyTo);
                applyTo(router.getResolvedDefaultDataSource());
            } else if (source instanceof DelegatingDataSource wrapper) {
                applyTo(wrapper.getTargetDataSource());
            } else if (source instanceof HikariDataSource pool) {
                repair(pool);
            } else if (seen.add(source)) {
                applyTo(LedgerPools.hikari(source));
            }
        } catch (RuntimeException e) {
            log.debug("The pools behind a {} are left as they are", source.getClass(), e);
        }
    }

    /** Has each pool whose first connection broke ask the next one. The heartbeat calls it. */
    public static synchronized void reviveStuckPools() {
        for (HikariDataSource source : List.copyOf(starting)) {
            Object pool = source.getHikariPoolMXBean();
            if (pool != null && !isStillStarting(pool)) {
                starting.remove(source);
            }
        }
    }

    private static boolean isStillStarting(Object pool) {
        boolean unknown = PrivateMember.POOL_ISOLATION.isIn(pool)
                && PrivateMember.POOL_CHECKED.isIn(pool)
                && PrivateMember.POOL_ISOLATION.<Integer>get(pool) == LEVEL_UNKNOWN;
        if (unknown) {
            PrivateMember.POOL_CHECKED.set(pool, false);
        }
        return unknown;
    }

    private static synchronized void repair(HikariDataSource source) {
        if (!seen.add(source)) {
            return;
        }
        starting.add(source);
        SQLExceptionOverride override = new KeepOnJobsOwnError(source.getExceptionOverride());
        PrivateMember.POOL_EXCEPTION_OVERRIDE.set(source, override);
        Object started = source.getHikariPoolMXBean();
        if (started != null) {
            PrivateMember.POOL_EXCEPTION_OVERRIDE.set(started, override);
        }
    }

    /** Only on a job's threads. If the connection is broken after all, its next use says so, and the pool closes it then. */
    private record KeepOnJobsOwnError(@Nullable SQLExceptionOverride ofApplication) implements SQLExceptionOverride {

        @java.lang.Override
        public Override adjudicate(SQLException error) {
            Override usual = ofApplication == null ? Override.CONTINUE_EVICT : ofApplication.adjudicate(error);
            return usual == Override.CONTINUE_EVICT
                            && JobSynchronizationManager.getContext() != null
                            && Fault.leavesConnectionUsable(error)
                    ? Override.DO_NOT_EVICT
                    : usual;
        }
    }
}
