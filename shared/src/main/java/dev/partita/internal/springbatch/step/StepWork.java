package dev.partita.internal.springbatch.step;

/** What one execution of a step does between {@code beforeStep} and {@code afterStep}. */
interface StepWork {

    /** Opens the step's streams, and does the work. */
    void run() throws Exception;

    /** Is called after {@code afterStep}, even if {@link #run} has failed or was not reached. */
    void close() throws Exception;
}
