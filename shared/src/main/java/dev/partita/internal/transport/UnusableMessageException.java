package dev.partita.internal.transport;

/** Says why a message will never be of use, however often it is delivered. */
public final class UnusableMessageException extends RuntimeException {

    public UnusableMessageException(String reason) {
        super(reason);
    }
}
