package dev.partita.internal.ledger.business;

/** A transaction of a lost node is still open in a business database, and could not be ended. */
public final class LocksHeldException extends RuntimeException {

    LocksHeldException(String awaited) {
        super(awaited);
    }
}
