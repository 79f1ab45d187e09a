package dev.partita.internal.ledger.business;

import static java.util.Objects.requireNonNull;

import java.beans.PropertyDescriptor;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.util.ReflectionUtils;

/**
 * Tells which database a step commits in.
 *
 * @param repository the JobRepository's DataSource
 * @param createsTable whether a node creates Partita's table in a business database that lacks it
 */
public record BusinessDatabases(DataSource repository, UUID ledger, boolean createsTable) {

    private static final Set<Integer> WITH_TRANSACTION = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NESTED);

    /** Returns null unless such transactions can write, and do so on another DataSource than the JobRepository's. */
    public @Nullable BusinessDatabase of(PlatformTransactionManager manager, TransactionDefinition definition) {
        DataSource source = dataSourceOf(manager);
        boolean writes = !definition.isReadOnly() && WITH_TRANSACTION.contains(definition.getPropagationBehavior());
        return source != null && writes && !isSame(source, repository)
                ? new BusinessDatabase(this, source, manager)
                : null;
    }

    /**
     * Returns the DataSource of a transaction manager or of a transaction's resource, such as an EntityManagerFactory.
     * It asks for a property, because the application need not have the classes of any ORM.
     */
    public static @Nullable DataSource dataSourceOf(Object owner) {
        if (owner instanceof DataSource source) {
            return source;
        }
        PropertyDescriptor property = BeanUtils.getPropertyDescriptor(owner.getClass(), "dataSource");
        return property != null
                        && property.getReadMethod() != null
                        && ReflectionUtils.invokeMethod(property.getReadMethod(), owner) instanceof DataSource source
                ? source
                : null;
    }

    /** Tells whether a transaction on one covers the connections of the other. */
    public static boolean isSame(DataSource one, DataSource other) {
        return one.equals(other) || withoutProxy(one).equals(withoutProxy(other));
    }

    private static DataSource withoutProxy(DataSource source) {
        return source instanceof TransactionAwareDataSourceProxy proxy
                ? requireNonNull(proxy.getTargetDataSource())
                : source;
    }
}
