package dev.partita.internal.model;

import org.springframework.dao.DataAccessResourceFailureException;

/**
 * The ledger's database could not serve one of Partita's own statements just now. This tells such a failure from one of
 * the job's statements, which may have been for another database.
 */
public final class LedgerException extends DataAccessResourceFailureException {

    public LedgerException(Throwable cause) {
        super("The ledger's database is unavailable", cause);
    }
}
