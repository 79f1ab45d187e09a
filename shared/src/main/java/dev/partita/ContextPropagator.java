package dev.partita;

import java.util.Map;
import org.springframework.batch.core.job.parameters.JobParameters;

/**
 * Carries what a thread knows, such as a tenant, a business date or the MDC, from the launch of a run to every thread
 * that works for it. Declare it as a bean, on managers and on workers.
 *
 * <p>An application may have several. Their values are merged into one map of at most 100 entries and 8,192 characters,
 * keys included, which is stored as plain text. They are restored in the beans' order, and closed in reverse.
 * Threads that your own code starts do not get them, nor do those of a step's task executor on a manager.
 */
public interface ContextPropagator {

    /** Ends a {@link #restore}, on the same thread. */
    @FunctionalInterface
    interface Scope extends AutoCloseable {

        /** Puts back what the thread had before. */
        @Override
        void close();
    }

    /**
     * Returns the values to keep with the run. It is called on the thread that first launches the run, and not again for
     * a restart or an adoption. An exception refuses the launch.
     *
     * @param parameters where a scheduled launch, which has no caller, can find its values
     */
    Map<String, String> capture(String job, JobParameters parameters);

    /**
     * Sets the values on this thread. It is called once for each attempt at a partition, so it should be cheap. An
     * exception fails the attempt or, on a manager, the run.
     *
     * @param values what all propagators captured; empty if the manager that launched the run had none
     */
    Scope restore(Map<String, String> values);
}
