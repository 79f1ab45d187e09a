package dev.partita.internal.springbatch.step;

import dev.partita.StepRules;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.model.Failure;
import dev.partita.internal.springbatch.reader.CannotResumeException;
import dev.partita.internal.writes.UnfencedWriteException;
import dev.partita.internal.writes.WriteCounter;
import dev.partita.internal.writes.WriteGuard;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Refuses the writes of one step execution that would commit beside its transactions, and remembers that it has. */
final class StepGuards {

    private final StepServices services;
    private final StepRules rules;
    private final WriteGuard.Owner owner;

    private volatile Set<DataSource> dataSources;
    private @Nullable WriteGuard last;
    private volatile @Nullable RuntimeException refusalToCommit;

    StepGuards(StepServices services, StepRules rules, WriteGuard.Owner owner, Set<DataSource> dataSources) {
        this.services = services;
        this.rules = rules;
        this.owner = owner;
        this.dataSources = dataSources;
    }

    boolean allowsWritesOutside() {
        return rules.isAtLeastOnce() || rules.hasRepeatableWrites();
    }

    WriteGuard create(WriteCounter writes) {
        return new WriteGuard(services.dataSources, owner, writes);
    }

    /** @param guard that of the transaction which has begun, if it has one */
    void use(@Nullable WriteGuard guard) {
        last = guard;
    }

    /** Returns those that the step's code is known to use. */
    Set<DataSource> dataSources() {
        return dataSources;
    }

    /**
     * Runs code that has no transaction of the step's.
     *
     * @param place completes "it writes on the DataSource"
     */
    <T extends @Nullable Object> T refusingWrites(String place, Callable<T> work) throws Exception {
        if (allowsWritesOutside()) {
            return work.call();
        }
        PlatformTransactionManager manager = new ResourcelessTransactionManager();
        TransactionStatus none =
                manager.getTransaction(new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_SUPPORTS));
        WriteGuard guard = create(new WriteCounter(false)).refusingAll(place, this::refuseCommit);
        guard.start(dataSources);
        try {
            T result = work.call();
            guard.requireNoRefusal();
            return result;
        } catch (Exception e) {
            throw guard.explain(e) instanceof Exception explained ? explained : e;
        } finally {
            manager.commit(none);
            guard.stop();
        }
    }

    /** @param reason completes "it is refused, because" */
    UnfencedWriteException refusal(String reason) {
        return new UnfencedWriteException(
                "%s is refused, because %s. If its writes are safe to repeat, set %s.at-least-once=true."
                        .formatted(owner.subject(), reason, owner.settings()));
    }

    void refuseCommit(RuntimeException refusal) {
        refusalToCommit = refusal;
    }

    /** Throws unless the open transaction may commit. */
    void requireNoRefusal() {
        if (refusalToCommit != null) {
            throw refusalToCommit;
        }
        if (last != null) {
            last.requireNoRefusal();
            if (last.isRollbackOnly()) {
                throw last.refuseOwnCommits("it has gone on after a transaction inside that one rolled back");
            }
            noteFurtherDataSources();
        }
    }

    /** Returns the failure as it is, unless a refused write has caused it. */
    Throwable explain(Throwable failure) {
        return last == null ? failure : last.explain(failure);
    }

    /** Tells whether Partita has refused to go on, so that no retry can help. */
    boolean isRefusal(Throwable failure) {
        return Failure.causes(explain(failure)).stream()
                .anyMatch(cause -> cause instanceof UnfencedWriteException
                        || cause instanceof CannotFenceException
                        || cause instanceof CannotResumeException);
    }

    /** Spring binds a DataSource that is no bean to the transaction too. It is guarded from the next one on. */
    private void noteFurtherDataSources() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().keySet()) {
            if (resource instanceof DataSource source
                    && !dataSources.contains(source)
                    && !services.watch.isLedgersOwn(source)) {
                dataSources = new LinkedHashSet<>(dataSources);
                dataSources.add(source);
            }
        }
    }
}
