package dev.partita.internal.writes;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.ledger.sql.HikariRepairs;
import dev.partita.internal.ledger.sql.JdbcTemplates;
import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.SingletonSupplier;

/** The application's DataSources and transaction managers: its beans, and those that its steps are made of. */
public final class KnownDataSources {

    /** The name of the transactions that Partita begins for itself. */
    public static final String OWN_TRANSACTION = "partita";

    /** Any code may use a template that is a bean, and a job's listener may write to the database of any step. */
    private static final List<Class<?>> MAY_HOLD_DATA_SOURCE =
            Stream.concat(JdbcTemplates.TYPES.stream(), Stream.of(Step.class)).toList();

    private final Supplier<Map<String, DataSource>> named;
    private final Supplier<Set<DataSource>> ofBeans;
    private final Set<DataSource> withOrm = new CopyOnWriteArraySet<>();
    private final List<PlatformTransactionManager> ormBeans = new CopyOnWriteArrayList<>();

    public KnownDataSources(ListableBeanFactory beans) {
        // Looked up at first use, because these beans may depend on the JobRepository.
        this.named = SingletonSupplier.of(() -> beans.getBeansOfType(DataSource.class, false, false));
        this.ofBeans = SingletonSupplier.of(() -> {
            List<Object> all = new ArrayList<>(named.get().values());
            for (PlatformTransactionManager manager : beans.getBeansOfType(
                            PlatformTransactionManager.class, false, false)
                    .values()) {
                if (!(manager instanceof ScopedObject)) {
                    all.add(manager);
                    if (hasOrm(manager)) {
                        ormBeans.add(manager);
                    }
                }
            }
            for (Class<?> type : MAY_HOLD_DATA_SOURCE) {
                all.addAll(Parts.outsideScopes(
                        beans.getBeansOfType(type, false, false).values(), KnownDataSources::mayLeadToDataSource));
            }
            return register(all);
        });
    }

    /** Adds a listener, once, to a manager that other threads may be using. */
    public static synchronized void addListener(
            ConfigurableTransactionManager manager, TransactionExecutionListener listener) {
        if (!manager.getTransactionExecutionListeners().contains(listener)) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(listener);
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    /** Tells whether it is a transaction manager of JPA or the like, which is on a DataSource but is not plain JDBC's. */
    public static boolean hasOrm(PlatformTransactionManager manager) {
        return !(manager instanceof DataSourceTransactionManager) && BusinessDatabases.dataSourceOf(manager) != null;
    }

    /** Returns the DataSources that are beans, or are used by these objects or the templates and clients in them. */
    public Set<DataSource> ofBeansAnd(Collection<?> components) {
        Set<DataSource> sources = new LinkedHashSet<>(ofBeans.get());
        sources.addAll(register(Parts.outsideScopes(components, KnownDataSources::mayLeadToDataSource)));
        return sources;
    }

    /** Returns the application's first transaction manager of an ORM, if it has one. */
    public @Nullable PlatformTransactionManager ormManager() {
        return ofBeans.get().isEmpty() || ormBeans.isEmpty() ? null : ormBeans.get(0);
    }

    boolean hasOrm(DataSource source) {
        return withOrm.contains(source);
    }

    String nameOf(DataSource source) {
        return named.get().entrySet().stream()
                .filter(bean -> BusinessDatabases.isSame(bean.getValue(), source))
                .map(bean -> "'" + bean.getKey() + "'")
                .findFirst()
                .orElse(
                        source instanceof HikariDataSource pool
                                ? "'" + pool.getPoolName() + "'"
                                : "of type " + source.getClass().getSimpleName());
    }

    private Set<DataSource> register(List<Object> candidates) {
        Set<DataSource> sources = new LinkedHashSet<>();
        for (Object candidate : candidates) {
            DataSource source = candidate instanceof DataSource || candidate instanceof PlatformTransactionManager
                    ? BusinessDatabases.dataSourceOf(candidate)
                    : dataSourceInField(candidate);
            if (source instanceof TransactionAwareDataSourceProxy proxy) {
                source = proxy.getTargetDataSource();
            }
            // A scoped one may not exist yet.
            if (source == null || source instanceof ScopedObject) {
                continue;
            }
            sources.add(source);
            HikariRepairs.applyTo(source);
            if (candidate instanceof PlatformTransactionManager manager) {
                if (hasOrm(manager)) {
                    withOrm.add(source);
                }
                if (manager instanceof ConfigurableTransactionManager configurable) {
                    addListener(configurable, new WriteGuard.InnerTransactions(source, hasOrm(manager)));
                }
            }
        }
        return sources;
    }

    /** A DataSource is not a part, because those inside it, such as a router's targets, are never bound by themselves. */
    private static @Nullable DataSource dataSourceInField(Object owner) {
        return Fields.valuesOf(owner).stream()
                .filter(DataSource.class::isInstance)
                .map(DataSource.class::cast)
                .findFirst()
                .orElse(null);
    }

    private static boolean mayLeadToDataSource(Object part) {
        String type = part.getClass().getName();
        boolean ofSpringsData = type.startsWith("org.springframework.jdbc.core.")
                || type.startsWith("org.springframework.batch.infrastructure.item.")
                || part instanceof TransactionTemplate
                || part instanceof DataSourceTransactionManager;
        boolean ofSteps = part instanceof Step || part instanceof ItemWriter<?> || part instanceof ItemProcessor<?, ?>;
        return !(part instanceof DataSource) && (ofSpringsData || ofSteps);
    }
}
