package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.LedgerException;
import org.springframework.transaction.TransactionSystemException;

/**
 * A transaction on the ledger's database could not be ended. If it was committing, it may have committed. This is a
 * TransactionSystemException, because to no other does a TransactionTemplate attach what led to a rollback.
 */
public final class InterruptedTransactionException extends TransactionSystemException {

    InterruptedTransactionException(Throwable cause) {
        super("The transaction could not be ended", new LedgerException(cause));
    }
}
