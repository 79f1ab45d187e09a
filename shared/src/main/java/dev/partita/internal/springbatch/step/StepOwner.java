package dev.partita.internal.springbatch.step;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.file.FileTable;
import dev.partita.internal.springbatch.flow.Journal;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import java.sql.Connection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stores the executions of one run on a manager, or of one attempt on a worker. Each write passes the fence,
 * so that a node that has been replaced stores nothing.
 */
public interface StepOwner {

    /**
     * Stores the step's counts and context so that they commit with this thread's transaction: in the ledger, or in the
     * step's {@link BusinessCheckpoint}. A step that has neither calls this right after its commit. Throws if this node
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

    FileTable fileTable();

    ItemKeyStore itemKeysOf(FencedStepExecution step);

    /** Stores what the step's streams have put in its context by opening, before its first transaction. */
    void streamsOpened(FencedStepExecution step);

    /** Returns the step's context as its last checkpoint has it. */
    ExecutionContext committedContextOf(FencedStepExecution step);

    /** Returns the id of the job execution with which the run was last started or restarted. */
    long launch();

    /** Restores the run's context on this thread, unless it has that already. */
    ContextPropagator.Scope enterContext();

    default void stepStarts(FencedStepExecution step) {}

    /**
     * Learns that the step's work has ended in some way, before its listeners see it.
     *
     * @param rolledBack whether its last transaction was
     */
    void workEnds(FencedStepExecution step, boolean rolledBack);

    /** Tells whether the step's status is its outcome, and not only that of an execution which another will continue. */
    boolean endsHere(FencedStepExecution step);

    /** Learns the step's end, after its listeners have run and its streams have closed. */
    void stepEnds(FencedStepExecution step);

    /** Tells whether no other step can have given the key its value in the job's context. */
    default boolean mayUndoInJobContext(FencedStepExecution step, String key) {
        return true;
    }

    /** This and the other updates are calls to the JobRepository, by the application's code or by Spring Batch's. */
    void update(FencedStepExecution step);

    void updateContext(FencedStepExecution step);

    /** Learns that the flow goes on from a failed step, which must therefore never start again. */
    void markAbandoned(StepExecution step);

    void update(JobExecution job);

    void updateContext(JobExecution job);

    FencedStepExecution createStepExecution(String name, ExecutionContext context);

    /** See {@link Journal#arriveAt}. */
    @Nullable
    EarlierVisit arriveAt(String step);

    /** Returns how much of its start limit a step has spent. */
    long startsOf(String step);

    /** Returns a number that rises when a failure or a stop of the step has been stored, and not when it is interrupted. */
    default long storedEndsOf(FencedStepExecution step) {
        return startsOf(step.getStepName());
    }

    /** See {@link Journal#decide}. */
    FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider);

    /** Tells whether steps should end at their next checkpoint. */
    boolean wantsStop();

    /**
     * Learns of a failure that Spring Batch is about to pass over, and tells whether it is the platform's or the node's.
     * The work must then be repeated from its checkpoint, so a manager lets go of its run.
     */
    boolean isInfrastructureFailure(Throwable failure);

    /** Tells whether the work has passed, or is passing, to another node. */
    boolean isBeingReplaced();

    /** Tells whether the work has ended for good. Its executions are then like any others in the repository. */
    default boolean hasEnded() {
        return false;
    }

    /** Learns the driver's connection of the step's open transaction, or null when that has ended. */
    default void inTransactionOn(@Nullable Connection connection) {}
}
