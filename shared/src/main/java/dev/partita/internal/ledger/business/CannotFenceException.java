package dev.partita.internal.ledger.business;

import dev.partita.internal.model.BusinessDatabaseException;
import org.jspecify.annotations.Nullable;

/** A business database cannot keep a step's checkpoints, as it is set up. */
public final class CannotFenceException extends RuntimeException {

    private final String reason;

    /** @param reason completes "The step cannot be fenced, because" */
    CannotFenceException(String reason, @Nullable Throwable cause) {
        super("The step cannot be fenced, because " + reason, cause);
        this.reason = reason;
    }

    /** Tells whether the cause may pass by itself, as a read-only spell does. */
    public boolean mayPass() {
        return getCause() instanceof BusinessDatabaseException;
    }

    public String reason() {
        return reason;
    }
}
