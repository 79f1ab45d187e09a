package dev.partita.internal.springbatch.step;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Stores the journal of a flow: which steps it has visited and how they ended, and what its deciders have answered. */
public interface JournalStore {

    /** Returns what an earlier execution made of the visit to the step that the flow has come to. */
    @Nullable
    EarlierVisit arriveAt(String step);

    /** Returns how much of its start limit a step has spent. */
    long startsOf(String step);

    /** Begins the visit that the flow has come to. */
    FencedStepExecution createStepExecution(String name, ExecutionContext context);

    /** Returns the answer that the decider gave at this visit, or else asks it and stores the answer. */
    FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider);

    /** Stores that the flow goes on from a failed step, which is now ABANDONED and never starts again. */
    void markAbandoned(StepExecution step);
}
