package dev.partita.jakarta.internal.run;

import org.springframework.batch.core.step.StepContribution;

/** A batchlet or a chunk loop, for one execution of a step or one attempt at a partition. */
interface Work {

    default void open() throws Exception {}

    /** Does one transaction's work, and tells whether that was the last. */
    boolean advance(StepContribution contribution) throws Exception;

    /** Called after a rollback. Tells whether the work can go on from its last checkpoint. */
    default boolean recoverFrom(Throwable failure) throws Exception {
        return false;
    }

    /** Called on another thread than {@link #advance}. */
    default void stop() throws Exception {}

    /** Releases whatever is still open. */
    default void close() throws Exception {}
}
