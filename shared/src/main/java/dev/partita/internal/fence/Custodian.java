package dev.partita.internal.fence;

import java.sql.Connection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Answers for what is stored about one job execution on a manager, or one attempt on a worker. Calls to the
 * JobRepository about its executions come here, so that a node that has been replaced stores nothing.
 */
public interface Custodian {

    /** Marks an argument of a JobRepository call as belonging to a custodian. */
    interface Ward {
        Custodian custodian();

        /**
         * Tells whether {@code other} is in another custodian's care. Such executions must not be equal: Spring Batch
         * keys step and job scope by equality across the JVM, where two installations use the same ids.
         */
        default boolean isStrangerTo(@Nullable Object other) {
            return other instanceof Ward ward && !ward.custodian().equals(custodian());
        }
    }

    /**
     * Stores the step's counts and context so that they commit with this thread's transaction, or where that is on
     * another database, right after it. Throws if this node has been replaced.
     *
     * @return what to run once the transaction has committed
     */
    Runnable checkpoint(GuardedStepExecution step);

    /** Stores what the step's streams have put in its context by opening, before its first transaction. */
    void streamsOpened(GuardedStepExecution step);

    default void streamsClosed(GuardedStepExecution step) {}

    void update(GuardedStepExecution step);

    void updateContext(GuardedStepExecution step);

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

    /** Tells whether the work has passed, or is passing, to another node. */
    boolean hasLetGo();

    /** Tells whether the work has ended for good. Its executions are then like any others in the repository. */
    default boolean hasEnded() {
        return false;
    }

    /** Learns the connection of the step's open transaction, or null when that has ended. */
    default void inTransactionOn(@Nullable Connection connection) {}
}
