package dev.partita.internal.springbatch.step;

import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.springbatch.flow.Journal;
import java.sql.Connection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stores the executions of one run on a manager, or of one attempt on a worker. Their calls to the JobRepository come
 * here, so that a node that has been replaced stores nothing.
 */
public interface ExecutionStore {

    /**
     * Stores the step's counts and context so that they commit with this thread's transaction: in the ledger, or in the
     * step's {@link BusinessCheckpoint}. A step that has neither is stored right after its commit. Throws if this node
     * has been replaced.
     *
     * @return what to run once the transaction has committed
     */
    Runnable checkpoint(FencedStepExecution step);

    /** @param name the step's own name, by which another node can find its DataSource */
    BusinessCheckpoint.Registration registrationOf(FencedStepExecution step, String name);

    /** Tells whether the steps have declared that their chunks may commit twice. */
    default boolean isAtLeastOnce() {
        return false;
    }

    /** Asks the ledger whether another node has taken the work over, or is free to. */
    boolean isReplaced();

    /** Stores what the step's streams have put in its context by opening, before its first transaction. */
    void streamsOpened(FencedStepExecution step);

    default void streamsClosed(FencedStepExecution step) {}

    void update(FencedStepExecution step);

    void updateContext(FencedStepExecution step);

    /** Learns that the flow goes on from a failed step, which must therefore never start again. */
    void abandon(StepExecution step);

    void update(JobExecution job);

    void updateContext(JobExecution job);

    StepExecution createStepExecution(String name, ExecutionContext context);

    /** See {@link Journal#arriveAt}. */
    @Nullable
    StepExecution arriveAt(String step);

    /** Returns how much of its start limit a step has spent. */
    long startsOf(String step);

    /** See {@link Journal#decide}. */
    FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider);

    /** Tells whether steps should end at their next checkpoint. */
    boolean wantsStop();

    /**
     * Learns of a failure that Spring Batch is about to pass over, and tells whether it is the platform's or the node's.
     * The work must then be repeated from its checkpoint, so a manager lets go of its run.
     */
    boolean cutOffIfOutage(Throwable failure);

    /** Tells whether the work has passed, or is passing, to another node. */
    boolean hasLetGo();

    /** Tells whether the work has ended for good. Its executions are then like any others in the repository. */
    default boolean hasEnded() {
        return false;
    }

    /** Learns the driver's connection of the step's open transaction, or null when that has ended. */
    default void inTransactionOn(@Nullable Connection connection) {}
}
