package dev.partita.internal.ledger.sql;

import dev.partita.internal.model.Failure;
import java.sql.SQLException;
import org.springframework.dao.DataAccessResourceFailureException;

/**
 * A statement of the ledger lost its connection. This proves that the JobRepository's database is the one that cannot
 * be reached, whereas a failed statement of the application may have been for another database.
 */
public final class LedgerOutageException extends DataAccessResourceFailureException {

    LedgerOutageException(SQLException cause) {
        super("The connection to the ledger broke", cause);
    }

    public static boolean caused(Throwable failure) {
        return Failure.causes(failure).stream().anyMatch(LedgerOutageException.class::isInstance);
    }
}
