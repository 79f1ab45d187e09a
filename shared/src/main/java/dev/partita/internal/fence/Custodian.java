package dev.partita.internal.fence;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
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

    void update(StepExecution step);

    void updateContext(StepExecution step);

    void update(JobExecution job);

    void updateContext(JobExecution job);

    StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context);

    @Nullable
    StepExecution lastStepExecution(JobInstance instance, String name);

    long countStepExecutions(JobInstance instance, String name);

    /** Tells whether steps should end at their next checkpoint. */
    boolean wantsStop();

    /** Tells whether the work has passed, or is passing, to another node. */
    boolean hasLetGo();

    /** Learns the connection of the step's open transaction, or null when that has ended. */
    default void inTransactionOn(@Nullable Connection connection) {}
}
