package dev.partita.internal.springbatch.step;

import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.model.BusinessDatabaseException;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerException;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a step execution's {@link BusinessCheckpoint} open in the database where it commits, and tells an outage of that
 * database from a failure of the job.
 */
final class BusinessTransactions {

    private final FencedStepExecution execution;
    private final String step;

    private @Nullable BusinessDatabase database;
    private volatile @Nullable BusinessCheckpoint checkpoint;
    private volatile @Nullable Throwable outage;

    /** Once a connection has broken, a fault-tolerant step must not go on to retry or skip its items. */
    private @Nullable BusinessDatabaseException cutOffBy;

    /** @param database the step's own, if it has one */
    BusinessTransactions(FencedStepExecution execution, String step, @Nullable BusinessDatabase database) {
        this.execution = execution;
        this.step = step;
        this.database = database;
    }

    @Nullable
    BusinessCheckpoint checkpoint() {
        return checkpoint;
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

    /**
     * Makes sure that the checkpoint is open in that database, on the route that this thread takes now.
     *
     * @param idle a connection to it that has no transaction, if the step holds one
     */
    void openIn(BusinessDatabase next, @Nullable Connection idle) {
        requireNotCutOff();
        try {
            if (checkpoint != null && !checkpoint.isOnRouteOf(next)) {
                close();
            }
            database = next;
            if (checkpoint == null) {
                checkpoint = new BusinessCheckpoint(next, execution.owner().registrationOf(execution, step), idle);
            }
        } catch (RuntimeException e) {
            throw cutOffIfUnavailable(e);
        }
    }

    /** If the execution has been cut off or replaced, its checkpoint is left for whoever takes over. */
    void close() {
        BusinessCheckpoint open = checkpoint;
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
