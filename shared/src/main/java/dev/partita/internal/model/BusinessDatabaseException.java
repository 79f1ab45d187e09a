package dev.partita.internal.model;

import org.springframework.transaction.TransactionSystemException;

/**
 * A step's business database has interrupted it, which is no failure of the job. This is a TransactionSystemException,
 * because to no other does a TransactionTemplate attach what led to a rollback.
 */
public final class BusinessDatabaseException extends TransactionSystemException {

    private final Fault fault;

    private BusinessDatabaseException(Fault fault, String message, Throwable cause) {
        super(message, cause);
        this.fault = fault;
    }

    public static BusinessDatabaseException unavailable(Throwable cause) {
        return new BusinessDatabaseException(Fault.PLATFORM, "The step's database is unavailable", cause);
    }

    /** This costs a takeover, because the step may break its connection each time. */
    public static BusinessDatabaseException disconnected(Throwable cause) {
        return new BusinessDatabaseException(Fault.NODE, "The step has lost its connection to the database", cause);
    }

    public static BusinessDatabaseException rolledBack(Throwable cause) {
        return new BusinessDatabaseException(
                Fault.NODE, "The step's database has rolled its transaction back, as after a deadlock", cause);
    }

    Fault fault() {
        return fault;
    }
}
