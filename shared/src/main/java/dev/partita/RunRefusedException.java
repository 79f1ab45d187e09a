package dev.partita;

import java.util.OptionalLong;

/** Says why a request about a run cannot be granted. Nothing has been changed. */
public abstract class RunRefusedException extends RuntimeException {

    /** Only Partita throws it. */
    protected RunRefusedException(String reason) {
        super(reason);
    }

    /** Returns the run that is in the way of a launch, if one is. */
    public abstract OptionalLong existingRun();
}
