package dev.partita.manager.internal.run;

import org.springframework.batch.core.job.JobInterruptedException;

/**
 * Ends the job's thread on a manager that has released the run. The run has not failed: it continues after its
 * adoption.
 */
public final class RunHandedOverException extends RuntimeException {

    RunHandedOverException(long run) {
        this("This manager has released run %d. A manager will adopt it, or has already.".formatted(run));
    }

    /** With this cause, Spring Batch logs an interruption instead of an error. */
    private RunHandedOverException(String message) {
        super(message, new JobInterruptedException(message), false, false);
    }
}
