package dev.partita.internal.springbatch;

import java.util.Set;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.job.JobStep;

/** What Spring Batch itself notes in a step's execution context. */
public final class ContextKeys {

    /** A flow notes this once {@code Step.execute} has returned, and removes it when it restarts the step. */
    public static final String EXECUTED = "batch.executed";

    private static final String STEP_TYPE = "batch.stepType";

    /** Spring Batch writes these at every start, and never reads them. */
    public static final Set<String> NOTES = Set.of("batch.version", STEP_TYPE, "batch.taskletType");

    private ContextKeys() {}

    /** Tells whether a JobStep is past its listeners, and executing. */
    public static boolean isJobStep(StepExecution step) {
        return JobStep.class.getName().equals(step.getExecutionContext().get(STEP_TYPE));
    }

    /** Tells whether {@code Step.execute} has returned to the flow that called it. */
    public static boolean hasReturned(StepExecution step) {
        return step.getExecutionContext().containsKey(EXECUTED);
    }

    /** Without this note, a flow takes a stop transition after the step for one that a restart has passed already. */
    public static void markAsReturned(StepExecution step) {
        step.getExecutionContext().put(EXECUTED, true);
    }
}
