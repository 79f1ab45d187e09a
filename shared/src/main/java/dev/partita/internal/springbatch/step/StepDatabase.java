package dev.partita.internal.springbatch.step;

import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.writes.KnownDataSources;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Where the transaction manager that the application gave a step commits.
 *
 * @param business null unless the kind is BUSINESS
 */
public record StepDatabase(
        Kind kind,
        PlatformTransactionManager manager,
        TransactionDefinition definition,
        @Nullable DataSource dataSource,
        @Nullable BusinessDatabase business) {

    public enum Kind {
        /** On the JobRepository's DataSource, so the checkpoint goes straight to the ledger. */
        LEDGER,
        BUSINESS,
        /** The step has asked for read-only transactions. */
        READ_ONLY,
        /** It opens no transaction, as Spring Batch's default does not. */
        NONE,
        /** In something that has no DataSource, such as a document store, or through JTA. */
        UNKNOWN
    }

    private static final Set<Integer> WITH_TRANSACTION = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NESTED);

    static StepDatabase none() {
        return new StepDatabase(
                Kind.NONE, new ResourcelessTransactionManager(), TransactionDefinition.withDefaults(), null, null);
    }

    static StepDatabase of(
            PlatformTransactionManager manager,
            TransactionDefinition definition,
            BusinessDatabases databases,
            TransactionWatch watch) {
        DataSource source = BusinessDatabases.dataSourceOf(manager);
        Kind kind;
        if (manager instanceof ResourcelessTransactionManager
                || !WITH_TRANSACTION.contains(definition.getPropagationBehavior())) {
            kind = Kind.NONE;
        } else if (source != null && definition.isReadOnly()) {
            kind = Kind.READ_ONLY;
        } else if (source != null && !databases.isRepository(source)) {
            return new StepDatabase(Kind.BUSINESS, manager, definition, source, databases.on(source, manager));
        } else {
            boolean plain = source != null && manager instanceof DataSourceTransactionManager;
            kind = plain || reachesRepository(manager, definition, watch) ? Kind.LEDGER : Kind.UNKNOWN;
        }
        return new StepDatabase(kind, manager, definition, kind == Kind.LEDGER ? databases.repository() : source, null);
    }

    /** Tells whether a checkpoint can commit in its transactions. */
    public boolean isFenced() {
        return kind == Kind.LEDGER || kind == Kind.BUSINESS;
    }

    /** Callbacks get the default settings, and a name by which the transaction is known as this node's. */
    StepDatabase forCallbacks() {
        var named = new DefaultTransactionDefinition();
        named.setName(KnownDataSources.OWN_TRANSACTION);
        return new StepDatabase(kind, manager, named, dataSource, business);
    }

    /** Tells whether each write reaches the JDBC connection at once. */
    boolean isPlainJdbc() {
        return manager instanceof DataSourceTransactionManager;
    }

    boolean hasOrm() {
        return KnownDataSources.hasOrm(manager);
    }

    /** Returns why a step with this transaction manager cannot be fenced, to complete "it is refused, because". */
    public String whyUnfenced() {
        return "its %s opens no transaction in which Partita can store a checkpoint, so its writes would commit outside the fence. Give its builder the JDBC or JPA transaction manager of the DataSource that it writes to, or the JobRepository's if it writes to none"
                .formatted(manager.getClass().getSimpleName());
    }

    /** The type of a transaction manager does not tell whether it uses the DataSource's connections, but a trial does. */
    private static boolean reachesRepository(
            PlatformTransactionManager manager, TransactionDefinition definition, TransactionWatch watch) {
        TransactionStatus trial = manager.getTransaction(definition);
        try {
            return watch.connection() != null && TransactionSynchronizationManager.isSynchronizationActive();
        } finally {
            manager.rollback(trial);
        }
    }
}
