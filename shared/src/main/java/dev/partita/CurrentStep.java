package dev.partita;

import dev.partita.internal.springbatch.step.FencedStepExecution;
import org.jspecify.annotations.Nullable;

/** The step that is running on this thread, on a manager or on a worker. */
public final class CurrentStep {

    private CurrentStep() {}

    /**
     * Tells operators what the step waits for. The run and the step show it at once, whether or not the step's transaction
     * commits, and until the next call or the step's end. To repeat a text costs nothing, so a tasklet may do so each
     * time that it polls. Outside a step that Partita runs, as in a unit test, the call has no effect.
     *
     * @param what completes "Waiting for", as "the bank's confirmation" does; null when the wait is over
     */
    public static void waitsFor(@Nullable String what) {
        FencedStepExecution step = FencedStepExecution.current();
        if (step != null) {
            step.waitsFor(what);
        }
    }
}
