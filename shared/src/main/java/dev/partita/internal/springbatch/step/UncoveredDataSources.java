package dev.partita.internal.springbatch.step;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.ledger.business.BusinessDatabases;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Notices when a step's transaction also uses a DataSource that it does not cover. What the step writes there commits
 * apart from its checkpoint. Spring binds such a DataSource to the transaction, so it shows among its resources.
 */
public final class UncoveredDataSources implements SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private final DataSource ledgerPool;
    private final Supplier<Map<String, DataSource>> named;

    public UncoveredDataSources(ListableBeanFactory beans, DataSource ledgerPool) {
        this.beans = beans;
        this.ledgerPool = ledgerPool;
        this.named = SingletonSupplier.of(() -> beans.getBeansOfType(DataSource.class, false, false));
    }

    /** A transaction inside the step's, as from {@code @Transactional}, has ended by the time that the step commits. */
    @Override
    public void afterSingletonsInstantiated() {
        TransactionExecutionListener listener = new TransactionExecutionListener() {
            @Override
            public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
                FencedStepExecution execution = FencedStepExecution.current();
                if (execution != null
                        && !transaction.isReadOnly()
                        && !transaction.getTransactionName().equals(TransactionWatch.OWN)) {
                    check(execution);
                }
            }
        };
        beans.getBeansOfType(ConfigurableTransactionManager.class, false, false)
                .values()
                .forEach(manager -> TransactionWatch.addListener(manager, listener));
    }

    void check(FencedStepExecution execution) {
        StepDatabase step = execution.inTransactionOf();
        DataSource covered = step == null || execution.store().isAtLeastOnce() ? null : step.dataSource();
        Set<Object> resources =
                TransactionSynchronizationManager.getResourceMap().keySet();
        if (step == null || covered == null || resources.size() < 2) {
            return;
        }
        for (Object resource : List.copyOf(resources)) {
            DataSource used = BusinessDatabases.dataSourceOf(resource);
            if (used != null
                    && !used.equals(ledgerPool)
                    && !BusinessDatabases.isSame(used, covered)
                    && !used.equals(TransactionSynchronizationUtils.unwrapResourceIfNecessary(covered))) {
                step.warnings()
                        .warn(
                                execution,
                                step.step(),
                                "Its transaction is on the DataSource %s, but it also uses %s. Reading there is safe. What it writes there can be written twice after a failure, so the step needs the transaction manager of the DataSource that it writes to"
                                        .formatted(nameOf(covered), nameOf(used)));
            }
        }
    }

    private String nameOf(DataSource source) {
        return named.get().entrySet().stream()
                .filter(bean -> BusinessDatabases.isSame(bean.getValue(), source))
                .map(bean -> "'" + bean.getKey() + "'")
                .findFirst()
                .orElse(
                        source instanceof HikariDataSource pool
                                ? "'" + pool.getPoolName() + "'"
                                : "of type " + source.getClass().getSimpleName());
    }
}
