package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.PartitionAttempt;
import dev.partita.StepRules;
import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.model.BusinessDatabaseException;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.springbatch.reader.CannotResumeException;
import dev.partita.internal.writes.LazyTransactionManager;
import dev.partita.internal.writes.UnfencedWriteException;
import dev.partita.internal.writes.WriteCounter;
import dev.partita.internal.writes.WriteGuard;
import java.sql.Connection;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The fence. It runs the transactions of one step execution, one at a time, and gives each no way to commit but with its
 * checkpoint, which the store refuses if the node has been replaced. A {@link WriteGuard} refuses writes beside it.
 *
 * <p>Code that has no transaction manager, as listeners have not, gets a lazy transaction. That takes no connection until
 * it is used, and is on whichever DataSource the code writes to.
 */
public final class StepTransactions {

    /** @param database null if the transaction is lazy */
    private record Open(
            @Nullable StepDatabase database,
            PlatformTransactionManager manager,
            TransactionStatus status,
            @Nullable WriteGuard guard,
            boolean holdsCheckpoint) {}

    private static final ThreadLocal<@Nullable StepTransactions> CURRENT = new ThreadLocal<>();

    private final StepServices services;
    private final FencedStepExecution execution;
    private final StepRules rules;
    private final WriteGuard.Owner owner;
    private final StepDatabase ofStep;
    private final BusinessTransactions business;

    private volatile Set<DataSource> dataSources;
    private WriteCounter writes = new WriteCounter(false);
    private @Nullable Open open;
    private @Nullable WriteGuard lastGuard;
    private volatile @Nullable RuntimeException refusalToCommit;
    private @Nullable Runnable untrack;
    private @Nullable CannotFenceException cannotFence;

    StepTransactions(
            StepServices services,
            FencedStepExecution execution,
            StepRules rules,
            WriteGuard.Owner owner,
            StepDatabase ofStep,
            Set<DataSource> dataSources) {
        this.services = services;
        this.execution = execution;
        this.rules = rules;
        this.owner = owner;
        this.ofStep = ofStep;
        this.dataSources = dataSources;
        this.business =
                new BusinessTransactions(execution, rules.step(), rules.isAtLeastOnce() ? null : ofStep.business());
        execution.commitsThrough(business);
    }

    public interface Work<X extends Throwable> {
        @Nullable
        Object run() throws X;
    }

    static @Nullable StepTransactions current() {
        return CURRENT.get();
    }

    /** Runs work that is no part of the step whose transaction this thread may be in, such as another job. */
    public static <X extends Throwable> @Nullable Object outside(Work<X> work) throws X {
        StepTransactions current = CURRENT.get();
        Open open = current == null ? null : current.open;
        if (open == null) {
            return work.run();
        }
        CURRENT.remove();
        if (open.guard() != null) {
            open.guard().suspend();
        }
        TransactionStatus none = open.manager()
                .getTransaction(new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED));
        try {
            return work.run();
        } finally {
            open.manager().commit(none);
            if (open.guard() != null) {
                open.guard().resume();
            }
            CURRENT.set(current);
        }
    }

    /**
     * Begins a transaction for a chunk or a tasklet.
     *
     * @param countWrites whether {@link #writes} is going to be asked
     */
    void beginWork(boolean countWrites) {
        if (ofStep.kind() == StepDatabase.Kind.UNKNOWN && !rules.isAtLeastOnce()) {
            throw new UnfencedWriteException(
                    "%s is refused, because %s. If its writes are safe to repeat, set %s.at-least-once=true."
                            .formatted(owner.subject(), ofStep.whyUnfenced(), owner.settings()));
        }
        if (ofStep.kind() != StepDatabase.Kind.NONE || allowsWritesOutside()) {
            begin(ofStep, countWrites, false);
        } else {
            beginLazily(false);
        }
    }

    /**
     * Begins a transaction for listeners. Tells whether it has: at-least-once code needs none. An ORM cannot join a lazy
     * transaction, so in an application that has one, it is the ORM's.
     *
     * @param replay whether it is going to be rolled back, because these listeners have committed before
     */
    boolean beginListeners(boolean replay) {
        if (rules.isAtLeastOnce() || (rules.hasRepeatableWrites() && !ofStep.isFenced())) {
            return false;
        }
        StepDatabase ofOrm = services.databaseOfOrm();
        if (ofOrm != null
                && ofOrm.isFenced()
                && (!ofStep.isFenced()
                        || (ofStep.isPlainJdbc() && Objects.equals(ofOrm.dataSource(), ofStep.dataSource())))) {
            begin(ofOrm.forListeners(), true, replay);
        } else if (ofStep.isFenced() && (rules.hasRepeatableWrites() || ofOrm != null || !ofStep.isPlainJdbc())) {
            begin(ofStep.forListeners(), true, replay);
        } else {
            beginLazily(replay);
        }
        return true;
    }

    boolean isOpen() {
        return open != null;
    }

    boolean isOpenOnThisThread() {
        return equals(CURRENT.get());
    }

    /** Counts the writes of the open transaction, if that was asked for when it began. */
    WriteCounter writes() {
        return writes;
    }

    boolean isRollbackOnly() {
        Open present = requireNonNull(open);
        return present.status().isRollbackOnly()
                || (present.guard() != null && present.guard().isRollbackOnly());
    }

    /** Tells whether a commit would keep anything, and so needs a checkpoint. No later write can change the answer. */
    boolean mayHaveWritten() {
        Open present = requireNonNull(open);
        return present.database() == null
                ? requireNonNull(present.guard()).endChoice() != null
                : present.holdsCheckpoint()
                        && (execution.businessCheckpoint() != null
                                || !services.watch().isEmpty());
    }

    /**
     * Commits the open transaction, or rolls it back and throws.
     *
     * @param checkpoint stores the checkpoint, and returns what to run after the commit; null if none is needed
     */
    void commit(@Nullable Supplier<Runnable> checkpoint) {
        Open present = requireNonNull(open);
        Integer version = execution.getVersion();
        // A read-only transaction on the ledger's database cannot take the checkpoint, which therefore follows it.
        boolean readOnly = present.database() != null && present.database().kind() == StepDatabase.Kind.READ_ONLY;
        Runnable afterCommit = () -> {};
        try {
            boolean together = present.database() == null ? mayHaveWritten() : present.holdsCheckpoint();
            requireFitToCommit(present);
            if (checkpoint != null && !together) {
                // Nothing has been written that it could commit with, so it goes to the ledger.
                closeBusinessCheckpoint();
            }
            if (checkpoint != null && !readOnly) {
                afterCommit = checkpoint.get();
            }
        } catch (RuntimeException | Error e) {
            rollBackAfter(e);
            execution.restoreVersion(version);
            if (present.database() == null && Failure.hasSqlState(e, "25P02")) {
                throw requireNonNull(present.guard()).refuseOwnCommits("it has gone on after a statement failed");
            }
            throw e;
        }
        try {
            finish(present, true);
        } catch (RuntimeException e) {
            execution.restoreVersion(version);
            throw e;
        }
        if (checkpoint != null && readOnly) {
            afterCommit = checkpoint.get();
        }
        afterCommit.run();
        if (present.guard() != null) {
            present.guard().requireNoRefusal();
        }
    }

    void rollBack() {
        if (open != null) {
            finish(open, false);
        }
    }

    /** If the rollback fails too, its exception is thrown, since that tells what has become of the connection. */
    void rollBackAfter(Throwable failure) {
        try {
            rollBack();
        } catch (TransactionSystemException broken) {
            broken.initApplicationException(failure);
            throw broken;
        } catch (RuntimeException broken) {
            failure.addSuppressed(broken);
        }
    }

    /** Runs part of a chunk on a thread of a task executor, where no write is in the chunk's transaction. */
    <T extends @Nullable Object> T onOtherThread(Callable<T> work) throws Exception {
        return isOpenOnThisThread() ? work.call() : refusingWrites("on a thread of a task executor", work);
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
        WriteGuard guard = new WriteGuard(services.dataSources(), owner, new WriteCounter(false))
                .refusingAll(place, refusal -> refusalToCommit = refusal);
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

    /** Returns the failure as it is, unless a refused write or an outage of the business database has caused it. */
    Throwable explain(Throwable failure) {
        return business.explain(lastGuard == null ? failure : lastGuard.explain(failure));
    }

    /** Tells whether Partita has refused to go on, so that no retry can help. */
    boolean isRefusal(Throwable failure) {
        return Failure.causes(lastGuard == null ? failure : lastGuard.explain(failure)).stream()
                .anyMatch(cause -> cause instanceof UnfencedWriteException
                        || cause instanceof CannotFenceException
                        || cause instanceof CannotResumeException);
    }

    /** Tells whether the failure is not the item's, so that to skip the item would lose it. */
    boolean isFatal(Throwable failure) {
        return isRefusal(failure) || execution.owner().isInfrastructureFailure(explain(failure));
    }

    void refuseCommitIfFatal(Throwable causeOfSkip) {
        if (isFatal(causeOfSkip)) {
            refusalToCommit = new IllegalStateException(
                    "An item is not skipped for a failure that is not its own", explain(causeOfSkip));
        }
    }

    void close() {
        rollBack();
        business.close();
    }

    private void closeBusinessCheckpoint() {
        if (business.checkpoint() != null) {
            outside(() -> {
                business.close();
                return null;
            });
        }
        business.requireNotCutOff();
    }

    private boolean allowsWritesOutside() {
        return rules.isAtLeastOnce() || rules.hasRepeatableWrites();
    }

    private void begin(StepDatabase database, boolean countWrites, boolean replay) {
        if (!replay) {
            business.requireNotCutOff();
        }
        boolean inBusiness =
                database.business() != null && !rules.isAtLeastOnce() && !replay && openCheckpoint(database);
        if (database.kind() == StepDatabase.Kind.LEDGER && !replay) {
            closeBusinessCheckpoint();
        }
        TransactionStatus status;
        try {
            status = services.watch().begin(database.manager(), database.definition());
        } catch (RuntimeException e) {
            throw database.business() != null && !rules.isAtLeastOnce() ? business.cutOffIfUnavailable(e) : e;
        }
        boolean unfenced = database.business() != null && !inBusiness && !replay && !rules.isAtLeastOnce();
        writes = new WriteCounter(database.isPlainJdbc());
        WriteGuard guard =
                allowsWritesOutside() && !unfenced ? null : new WriteGuard(services.dataSources(), owner, writes);
        opened(new Open(
                database,
                database.manager(),
                status,
                guard,
                inBusiness || database.kind() == StepDatabase.Kind.LEDGER));
        try {
            if (inBusiness) {
                requireNonNull(business.checkpoint()).transactionBegins();
            }
            DataSource source = database.dataSource();
            if (guard != null && source != null && unfenced) {
                guard.forbidWritesOn(source, database.hasOrm(), this::refusalOfUnfencedDatabase);
            } else if (guard != null && source != null && database.kind() == StepDatabase.Kind.READ_ONLY) {
                guard.forbidWritesOn(
                        source, database.hasOrm(), () -> guard.refusalBecause("it writes in a read-only transaction"));
            } else if (countWrites && source != null) {
                writes.watch(source);
            }
            if (guard != null) {
                guard.start(allowsWritesOutside() ? Set.of() : dataSources);
            }
        } catch (RuntimeException e) {
            rollBackAfter(e);
            throw inBusiness ? business.cutOffIfUnavailable(e) : e;
        }
    }

    /** Tells whether it has. On a manager, a step that only reads needs none, and may be on a read-only replica. */
    private boolean openCheckpoint(StepDatabase database) {
        if (cannotFence != null && !cannotFence.mayPass()) {
            return false;
        }
        try {
            business.openIn(requireNonNull(database.business()), null);
            return true;
        } catch (CannotFenceException e) {
            if (execution instanceof PartitionAttempt) {
                throw e;
            }
            cannotFence = e;
            return false;
        }
    }

    private RuntimeException refusalOfUnfencedDatabase() {
        return refusalOf(requireNonNull(cannotFence));
    }

    private RuntimeException refusalOf(CannotFenceException cause) {
        return cause.mayPass()
                ? cause
                : new UnfencedWriteException(
                        "%s is refused, because it writes, and %s. If its writes are safe to repeat, set %s.at-least-once=true."
                                .formatted(owner.subject(), cause.reason(), owner.settings()));
    }

    private void beginLazily(boolean replay) {
        if (!replay) {
            business.requireNotCutOff();
        }
        writes = new WriteCounter(true);
        WriteGuard guard = new WriteGuard(services.dataSources(), owner, writes)
                .choosingBy(new FirstWrite())
                .asReplay(replay);
        PlatformTransactionManager manager = new LazyTransactionManager(guard);
        opened(new Open(null, manager, manager.getTransaction(null), guard, false));
        guard.start(dataSources);
    }

    private void opened(Open next) {
        open = next;
        lastGuard = next.guard();
        CURRENT.set(this);
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    if (status == STATUS_UNKNOWN) {
                        execution.upgradeStatus(BatchStatus.UNKNOWN);
                    }
                }
            });
        }
    }

    private void requireFitToCommit(Open present) {
        if (refusalToCommit != null) {
            throw refusalToCommit;
        }
        business.requireNotCutOff();
        if (present.guard() != null) {
            present.guard().requireNoRefusal();
            if (present.guard().isRollbackOnly()) {
                throw present.guard()
                        .refuseOwnCommits("it has gone on after a transaction inside that one rolled back");
            }
            noteFurtherDataSources();
        }
        if (present.status().isRollbackOnly()) {
            throw new UnexpectedRollbackException("The step's code has marked its transaction as rollback-only");
        }
    }

    /** Spring binds a DataSource that is no bean to the transaction too. It is guarded from the next one on. */
    private void noteFurtherDataSources() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().keySet()) {
            if (resource instanceof DataSource source
                    && !dataSources.contains(source)
                    && !services.watch().isLedgersOwn(source)) {
                dataSources = new LinkedHashSet<>(dataSources);
                dataSources.add(source);
            }
        }
    }

    private void finish(Open present, boolean commit) {
        BatchStatus before = execution.getStatus();
        boolean inBusiness = present.database() == null
                ? business.checkpoint() != null
                : present.database().business() != null && !rules.isAtLeastOnce();
        try {
            services.watch().end(() -> {
                if (commit) {
                    present.manager().commit(present.status());
                } else {
                    present.manager().rollback(present.status());
                }
            });
        } catch (RuntimeException e) {
            if (commit && Fault.isRefusal(e)) {
                // Spring calls the outcome unknown, although the database has said that it rolled back.
                execution.setStatus(before);
            }
            // Any other failure of a commit is the job's, since an ORM sends the job's statements then.
            boolean refused =
                    present.guard() != null && !present.guard().explain(e).equals(e);
            throw inBusiness && !refused && (!commit || Fault.isOutage(e))
                    ? business.cutOff(BusinessDatabaseException.disconnected(e))
                    : e;
        } finally {
            open = null;
            CURRENT.remove();
            if (untrack != null) {
                untrack.run();
                untrack = null;
            }
            if (present.guard() != null) {
                present.guard().stop();
            }
        }
    }

    /** Moves the checkpoint to the database of a lazy transaction's first write. */
    private final class FirstWrite implements WriteGuard.Chooser {

        @Override
        public void choose(DataSource source, Connection connection, boolean inUse) {
            BusinessDatabases databases = services.databases();
            outside(() -> {
                if (databases.isRepository(source)) {
                    closeBusinessCheckpoint();
                    untrack = services.watch().track(connection, execution.owner());
                } else {
                    try {
                        business.openIn(databases.on(source), inUse ? null : connection);
                    } catch (CannotFenceException e) {
                        throw refusalOf(e);
                    }
                }
                return null;
            });
        }

        @Override
        public void transactionBegins() {
            BusinessCheckpoint checkpoint = business.checkpoint();
            if (checkpoint != null) {
                checkpoint.transactionBegins();
            }
        }
    }
}
