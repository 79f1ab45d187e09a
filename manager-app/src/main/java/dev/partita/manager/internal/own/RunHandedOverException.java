package dev.partita.manager.internal.own;

/** Unwinds a job whose run goes on under another job execution. Nothing is wrong with the run. */
public final class RunHandedOverException extends RuntimeException {

    RunHandedOverException(long run) {
        super(
                "This manager has let go of run %d. A manager will adopt it, or has already.".formatted(run),
                null,
                false,
                false);
    }
}
