package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.ContextKeys;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * What an earlier execution made of the visit that a flow has come to.
 *
 * @param execution the visit's latest
 */
public record EarlierVisit(StepExecution execution, Rule rule) {

    public enum Rule {
        /** It has ended since the run was last launched. The flow goes on as it did then. */
        REPLAY,
        /** A loop has gone on from it, so to start it again would repeat part of a pass. */
        PASS_OVER,
        /** An operator has reopened it, so it runs from its start. */
        START_ANEW,
        /** It starts again, or not, by Spring Batch's rules for a restart. */
        RESTART
    }

    /** Returns the context with which the visit starts again where it was. */
    public ExecutionContext checkpoint() {
        ExecutionContext context = new ExecutionContext(execution.getExecutionContext());
        context.remove(ContextKeys.EXECUTED);
        if (execution.getStatus() == BatchStatus.COMPLETED) {
            context.remove(StepMarks.FINISHED);
        }
        return context;
    }
}
