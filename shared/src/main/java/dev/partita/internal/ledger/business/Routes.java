package dev.partita.internal.ledger.business;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.objects.PrivateMember;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Where a DataSource leads, if it is or wraps an {@link AbstractRoutingDataSource}. A route is a lookup key as text. */
public final class Routes {

    private final DataSource source;
    private final @Nullable AbstractRoutingDataSource router;
    private final boolean lazy;

    public Routes(DataSource source) {
        DataSource inner = source;
        boolean lazyProxy = false;
        while (inner instanceof DelegatingDataSource wrapper && !AopUtils.isAopProxy(inner)) {
            lazyProxy |= wrapper instanceof LazyConnectionDataSourceProxy;
            inner = wrapper.getTargetDataSource();
        }
        this.source = source;
        this.router = inner instanceof AbstractRoutingDataSource routing ? routing : null;
        this.lazy = lazyProxy;
    }

    boolean exist() {
        return router != null;
    }

    /** Tells whether a transaction's first statement chooses the route, and not its beginning. */
    boolean areChosenByFirstStatement() {
        return exist() && lazy;
    }

    /** Returns the route that this thread would take now. It is empty if there is none to choose. */
    public String current() {
        Object target = router == null ? null : requireNonNullElse(AopProxyUtils.getSingletonTarget(router), router);
        return target == null ? "" : nameOf(PrivateMember.ROUTING_KEY.call(target));
    }

    /** Returns a DataSource that takes the route, whichever this thread would take now. */
    DataSource taking(String route) {
        if (router == null || isCurrent(route)) {
            return source;
        }
        return router.getResolvedDataSources().entrySet().stream()
                .filter(target -> nameOf(target.getKey()).equals(route))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(requireNonNullElse(router.getResolvedDefaultDataSource(), source));
    }

    private boolean isCurrent(String route) {
        try {
            return current().equals(route);
        } catch (RuntimeException noKeyOnThisThread) {
            return false;
        }
    }

    private static String nameOf(@Nullable Object key) {
        return key == null ? "" : key.toString();
    }
}
