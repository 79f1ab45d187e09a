package dev.partita.internal.springbatch.step;

import dev.partita.StepRules;
import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.writes.KnownDataSources;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.Step;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.util.ConcurrentLruCache;
import org.springframework.util.function.SingletonSupplier;

/** What the steps of one node share, and what has been found out about each of them. */
public final class StepServices {

    final TransactionWatch watch;
    final BusinessDatabases databases;
    final KnownDataSources dataSources;
    final DeclaredRules rules;
    final SingletonComponents singletons;
    private final List<StepObserver> observers = new CopyOnWriteArrayList<>();
    private final Supplier<@Nullable StepDatabase> ofOrm;

    /** It is bounded, because job-scoped steps come and go. */
    private final ConcurrentLruCache<Step, StepParts> parts =
            new ConcurrentLruCache<>(512, step -> StepParts.of(step, this));

    public StepServices(
            TransactionWatch watch,
            BusinessDatabases databases,
            KnownDataSources dataSources,
            DeclaredRules rules,
            SingletonComponents.Warnings warnings) {
        this.watch = watch;
        this.databases = databases;
        this.dataSources = dataSources;
        this.rules = rules;
        this.singletons = new SingletonComponents(warnings);

        this.ofOrm = SingletonSupplier.ofNullable(() -> {
            PlatformTransactionManager orm = dataSources.ormManager();
            return orm == null ? null : databaseOf(orm, TransactionDefinition.withDefaults());
        });
    }

    /** @param step without proxies */
    @SuppressWarnings("ReferenceEquality")
    public StepParts partsOf(Step step) {
        StepParts known = parts.get(step);
        // The cache goes by equality, and a class of the application's may take two steps of one name to be equal.
        return known.step() == step ? known : StepParts.of(step, this);
    }

    public StepRules rulesOf(String step) {
        return rules.ofStep(step);
    }

    public List<StepObserver> observers() {
        return observers;
    }

    /** Returns the business databases in which these steps, or any listener, may have opened a checkpoint. */
    public List<BusinessDatabase> businessDatabasesOf(List<Step> steps) {
        List<BusinessDatabase> found = new ArrayList<>();
        List<Object> components = new ArrayList<>();
        for (Step step : steps) {
            StepParts known = partsOf(step);
            if (known.database().business() != null) {
                found.add(known.database().business());
            }
            components.addAll(known.components());
        }
        dataSources.ofBeansAnd(components).stream()
                .filter(source -> !databases.isRepository(source))
                .forEach(source -> found.add(databases.on(source)));
        return found;
    }

    StepDatabase databaseOf(PlatformTransactionManager manager, TransactionDefinition definition) {
        watch.watch(manager);
        return StepDatabase.of(manager, definition, databases, watch);
    }

    /** Returns null unless the application has a transaction manager of JPA or the like. */
    @Nullable
    StepDatabase databaseOfOrm() {
        return ofOrm.get();
    }
}
