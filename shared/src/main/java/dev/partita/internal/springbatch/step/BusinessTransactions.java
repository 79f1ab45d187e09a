package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.PartitionAttempt;
import dev.partita.internal.ledger.business.BusinessCheckpointStore;
import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.model.BusinessDatabaseException;
import dev.partita.internal.model.CheckpointStore;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerException;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a step execution's {@link BusinessCheckpointStore} open in the database where it commits, and tells an outage of that
 * database from a failure of the job.
 */
final class BusinessTransactions {

    private final FencedStepExecution execution;
    private final String step;
    private final StepGuards guards;

    private @Nullable BusinessDatabase database;
    private volatile @Nullable BusinessCheckpointStore checkpoint;
    private volatile @Nullable Throwable outage;
    private @Nullable CannotFenceException cannotFence;

    /** Once a connection has broken, a fault-tolerant step must not go on to retry or skip its items. */
    private @Nullable BusinessDatabaseException cutOffBy;

    /** @param database the step's own, if it has one */
    BusinessTransactions(
            FencedStepExecution execution, String step, @Nullable BusinessDatabase database, StepGuards guards) {
        this.execution = execution;
        this.step = step;
        this.database = database;
        this.guards = guards;
    }

    /** Tells whether the step's checkpoints go to a business database now, and not to the ledger. */
    boolean isOpen() {
        return checkpoint != null;
    }

    /** Returns where the step's checkpoints go now. */
    CheckpointStore store() {
        BusinessCheckpointStore open = checkpoint;
        return open != null ? open : execution.owner().ledgerStoreOf(execution);
    }

    void transactionBegins() {
        if (checkpoint != null) {
            checkpoint.transactionBegins();
        }
    }

    /** See {@link BusinessDatabase#explain}. Once that has found an outage, it stands. */
    Throwable explain(Throwable failure) {
        if (outage != null && Fault.isOutage(failure)) {
            return outage;
        }
        Throwable explained = database == null ? failure : database.explain(failure);
        if (!explained.equals(failure)) {
            outage = explained;
        }
        return explained;
    }

    void requireNotCutOff() {
        if (cutOffBy != null) {
            throw cutOffBy;
        }
    }

    /** Tells whether it has. On a manager, a step that only reads needs no checkpoint there, and may be on a read-only replica. */
    boolean tryToOpenIn(BusinessDatabase next) {
        if (cannotFence != null && !cannotFence.mayPass()) {
            return false;
        }
        try {
            openIn(next, null);
            return true;
        } catch (CannotFenceException e) {
            if (execution instanceof PartitionAttempt) {
                throw e;
            }
            cannotFence = e;
            return false;
        }
    }

    /** Opens it for a write that is about to be sent, or refuses that. */
    void openForWrite(BusinessDatabase next, @Nullable Connection idle) {
        try {
            openIn(next, idle);
        } catch (CannotFenceException e) {
            throw refusalOf(e);
        }
    }

    /** Returns the refusal of a write to the database where {@link #tryToOpenIn} has failed. */
    RuntimeException refusalOfWrite() {
        return refusalOf(requireNonNull(cannotFence));
    }

    private RuntimeException refusalOf(CannotFenceException cause) {
        return cause.mayPass() ? cause : guards.refusal("it writes, and " + cause.reason());
    }

    /** Closes the checkpoint if it is open, so that the next one can go to the ledger. A transaction may be open meanwhile. */
    void returnToLedger() {
        if (isOpen()) {
            StepTransactions.outside(() -> {
                close();
                return null;
            });
        }
        requireNotCutOff();
    }

    /**
     * Makes sure that the checkpoint is open in that database, on the route that this thread takes now.
     *
     * @param idle a connection to it that has no transaction, if the step holds one
     */
    private void openIn(BusinessDatabase next, @Nullable Connection idle) {
        requireNotCutOff();
        try {
            if (checkpoint != null && !checkpoint.isOnRouteOf(next)) {
                close();
            }
            database = next;
            if (checkpoint == null) {
                checkpoint = new BusinessCheckpointStore(next, execution.owner().ledgerStoreOf(execution), step, idle);
            }
        } catch (RuntimeException e) {
            throw cutOffIfUnavailable(e);
        }
    }

    /** If the execution has been cut off or replaced, its checkpoint is left for whoever takes over. */
    void close() {
        BusinessCheckpointStore open = checkpoint;
        if (open == null) {
            return;
        }
        checkpoint = null;
        if (execution.owner().isBeingReplaced()
                || (cutOffBy != null && execution.owner().isInfrastructureFailure(cutOffBy))) {
            // Nothing more may be stored, since closing it will overwrite that.
            cutOffBy = cutOffBy != null
                    ? cutOffBy
                    : BusinessDatabaseException.disconnected(new IllegalStateException("The step has been taken over"));
            return;
        }
        try {
            open.close();
        } catch (LedgerException e) {
            throw e;
        } catch (RuntimeException e) {
            // The step must not end as if the ledger had its last checkpoint.
            throw cutOff(BusinessDatabaseException.disconnected(e));
        }
    }

    RuntimeException cutOffIfUnavailable(RuntimeException failure) {
        return Fault.isTemporary(failure)
                        && !(failure instanceof LedgerException
                                || failure instanceof CannotFenceException
                                || failure instanceof BusinessDatabaseException)
                ? cutOff(BusinessDatabaseException.unavailable(failure))
                : failure;
    }

    BusinessDatabaseException cutOff(BusinessDatabaseException cause) {
        cutOffBy = cause;
        return cause;
    }
}
