package dev.partita.internal.ledger.sql;

import dev.partita.internal.model.Failure;
import java.sql.SQLException;
import org.springframework.dao.DataAccessResourceFailureException;

/** A statement of the ledger lost its connection. Unlike one of the application's, it cannot be to another database. */
public final class LedgerOutageException extends DataAccessResourceFailureException {

    LedgerOutageException(SQLException cause) {
        super("The connection to the ledger broke", cause);
    }

    public static boolean caused(Throwable failure) {
        return Failure.causes(failure).stream().anyMatch(LedgerOutageException.class::isInstance);
    }
}
