package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Counts;
import dev.partita.internal.springbatch.file.FileOwner;
import dev.partita.internal.springbatch.file.FileWriters;
import dev.partita.internal.springbatch.reader.StepReader;
import java.util.List;
import java.util.Optional;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far one execution of a step has come. It adds to each checkpoint what Spring Batch keeps only in memory, so that
 * an execution which resumes from there ends as this one would have.
 */
public final class StepProgress {

    /** The context's mark that the step has committed its last transaction. It holds the exit code at that time. */
    public static final String FINISHED = "partita.finished";

    /** The key of what a partition's checkpoint holds beside its step's context, such as the visits of its flow. */
    public static final String JOURNAL = "partita.flow";

    /** The launch in which a locally partitioned step was split, and the names of its partitions. */
    public static final String LOCAL_PLAN = "partita.localPlan";

    /** An exit code that the step's code has set before the last transaction. */
    private static final String EXIT_CODE = "partita.exitCode";

    /** The context's marks that concern one step alone, and only until it has completed. */
    public static final List<String> MARKS_WHILE_RUNNING = List.of(
            StepListeners.BEFORE_STEP,
            StepListeners.AFTER_STEP,
            StepListeners.COUNTS_SEEN,
            PartitionCallback.PARTITIONER.visitKey,
            PartitionCallback.PARTITIONER.resultKey,
            PartitionCallback.AGGREGATOR.visitKey,
            PartitionCallback.AGGREGATOR.resultKey,
            TaskletLoop.AFTER_CHUNK_DUE,
            StepStreams.HAS_WRITTEN,
            StepStreams.COMMITTED_IN,
            LOCAL_PLAN);

    private final FencedStepExecution execution;
    private final StepTransactions transactions;
    private final StepObserver observer;
    private final FileWriters files;
    private final boolean finishedEarlier;

    private Counts committed;
    private boolean rolledBack;
    private boolean readsItems;
    private volatile boolean inTasklet;

    StepProgress(FencedStepExecution execution, StepTransactions transactions, StepObserver observer) {
        this.execution = execution;
        this.transactions = transactions;
        this.observer = observer;
        this.files = new FileWriters(
                FileOwner.of(
                        execution,
                        execution.visit(),
                        execution.getExecutionContext().containsKey(FINISHED),
                        execution.owner()::fileTable),
                execution.owner()::isReplaced);
        this.finishedEarlier = execution.getExecutionContext().containsKey(FINISHED);
        this.committed = Counts.of(execution);
    }

    /**
     * Returns the finished mark for a step that is to end at this checkpoint. Returns nothing if the reader's position is
     * not where the committed items end, and for a flow, whose inner steps would go on.
     */
    public static Optional<String> finishedMarkAt(ExecutionContext checkpoint) {
        boolean ofFlow = !JsonMapper.shared()
                .readTree(checkpoint.getString(JOURNAL, "{}"))
                .path("visits")
                .isEmpty();
        return ofFlow || StepReader.isBehindIn(checkpoint)
                ? Optional.empty()
                : Optional.of(checkpoint.getString(EXIT_CODE, ExitStatus.EXECUTING.getExitCode()));
    }

    /** Gives the execution the exit code that the step's code had set by the last checkpoint. */
    void resumeExitCode() {
        if (execution.getExecutionContext().get(finishedEarlier ? FINISHED : EXIT_CODE) instanceof String code) {
            execution.setExitStatus(execution.getExitStatus().and(new ExitStatus(code)));
        }
    }

    /** @param countWrites see {@link StepTransactions#beginWork} */
    void begin(boolean countWrites) {
        observer.reached(execution, StepObserver.Point.BEFORE_TRANSACTION);
        transactions.beginWork(countWrites);
    }

    /**
     * Commits a transaction of the step's work with its checkpoint, or rolls it back and throws.
     *
     * @param last whether the step has nothing more to do
     * @param unwritten how many items have been counted as read, and would be read again after an interruption
     */
    void commit(boolean last, int unwritten) {
        ExecutionContext context = execution.getExecutionContext();
        String code = execution.getExitStatus().getExitCode();
        boolean finished = last && execution.getStatus() == BatchStatus.STARTED;
        context.put(FINISHED, finished ? code : null);
        context.put(EXIT_CODE, finished || code.equals(ExitStatus.EXECUTING.getExitCode()) ? null : code);
        long read = execution.getReadCount();
        execution.setReadCount(read - unwritten);
        try {
            observer.reached(execution, StepObserver.Point.BEFORE_COMMIT);
            transactions.commit(() -> execution.owner().checkpoint(execution));
            committed = Counts.of(execution);
            rolledBack = false;
        } catch (RuntimeException e) {
            context.remove(FINISHED);
            transactions.rollBackAfter(e);
            rolledBack = true;
            // A fault-tolerant step takes most exceptions for a reason to go on, and would leave the chunk's items
            // behind.
            throw new FatalStepExecutionException("The chunk could not be committed", e);
        } finally {
            execution.setReadCount(read);
        }
        observer.reached(execution, StepObserver.Point.AFTER_COMMIT);
    }

    /** Rolls back a transaction of the step's work, and counts that. */
    void rollBackAfter(Throwable failure) {
        rolledBack = true;
        execution.incrementRollbackCount();
        transactions.rollBackAfter(failure);
    }

    /** Returns the counts of the last checkpoint. */
    Counts committedCounts() {
        return committed;
    }

    /** Gives the execution the counts of the last checkpoint, until the returned action is run. */
    Runnable withCommittedCounts() {
        Counts inMemory = Counts.of(execution);
        committed.applyTo(execution);
        return () -> inMemory.applyTo(execution);
    }

    /** Tells whether the last transaction of the step's work has rolled back. */
    boolean wasRolledBack() {
        return rolledBack;
    }

    CallbackTransaction callbackTransaction() {
        return new CallbackTransaction(execution, transactions, observer);
    }

    StepObserver observer() {
        return observer;
    }

    FileWriters files() {
        return files;
    }

    boolean finishedEarlier() {
        return finishedEarlier;
    }

    void readsItems(boolean readsItems) {
        this.readsItems = readsItems;
        this.inTasklet = !readsItems;
    }

    boolean readsItems() {
        return readsItems;
    }

    boolean isInTasklet() {
        return inTasklet;
    }
}
