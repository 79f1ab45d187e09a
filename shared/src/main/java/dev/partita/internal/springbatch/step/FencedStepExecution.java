package dev.partita.internal.springbatch.step;

import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.springbatch.flow.Journal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;

/** A step execution that is stored through a store, and stops when the store wants it to. */
public class FencedStepExecution extends StepExecution implements FencedExecution {

    private final transient ExecutionStore store;
    private final @Nullable String visit;
    private final transient Map<String, StepExecution> replayedPartitions = new LinkedHashMap<>();
    private transient volatile @Nullable StepProgress progress;
    private transient volatile @Nullable BusinessTransactions business;
    private transient volatile @Nullable StepDatabase inTransactionOf;
    private transient volatile boolean stopSeen;
    private transient volatile @Nullable Runnable taskletStopper;

    /** @param visit its key in the {@link Journal}; null for a partition itself, which is part of no flow */
    public FencedStepExecution(long id, String name, FencedJobExecution job, @Nullable String visit) {
        super(id, name, job);
        this.store = job.store();
        this.visit = visit;
    }

    /** Returns the fenced execution whose step is running on this thread, if there is one. */
    public static @Nullable FencedStepExecution current() {
        StepContext context = StepSynchronizationManager.getContext();
        return context != null && context.getStepExecution() instanceof FencedStepExecution fenced ? fenced : null;
    }

    @Override
    public ExecutionStore store() {
        return store;
    }

    public @Nullable String visit() {
        return visit;
    }

    /** For a locally partitioned step: the partitions of this visit that completed before an interruption, by name. */
    Map<String, StepExecution> replayedPartitions() {
        return replayedPartitions;
    }

    /** Tells whether the step commits through {@link FencedTransactions}. That is known once it opens its streams. */
    public boolean isFenced() {
        return progress != null;
    }

    /**
     * Tells whether this is a chunk step that is marked as finished. If it then fails, as by a listener that checks its
     * counts, the mark must be taken back: the next execution is to read what an operator has put right.
     */
    public boolean hasReadAllItems() {
        StepProgress known = progress;
        return known != null
                && known.loop().readsItems()
                && getExecutionContext().containsKey(StepProgress.FINISHED);
    }

    /** Tells whether this is a running step with a tasklet of the application's. */
    public boolean isInTasklet() {
        StepProgress known = progress;
        return known != null && !known.loop().readsItems() && getEndTime() == null;
    }

    /**
     * A step stores its state just before it commits. Those calls are dropped, because the commit stores it. So are all
     * such calls while its checkpoint is in a business database, since they would commit apart from its work.
     */
    public boolean isAwaitingCheckpoint() {
        StepProgress known = progress;
        return known != null && (known.isAwaitingCheckpoint() || businessCheckpoint() != null) && getEndTime() == null;
    }

    /** Returns the step's checkpoint in a business database, while that is open. */
    public @Nullable BusinessCheckpoint businessCheckpoint() {
        BusinessTransactions known = business;
        return known == null ? null : known.checkpoint();
    }

    /** Returns null unless this execution is fenced in a business database. */
    @Nullable
    BusinessTransactions commitIn(StepDatabase database) {
        if (business == null && database.business() != null && !store.isAtLeastOnce()) {
            business = new BusinessTransactions(this, database, database.business());
        }
        return business;
    }

    @Nullable
    BusinessTransactions business() {
        return business;
    }

    public boolean isInTransaction() {
        return inTransactionOf != null;
    }

    /** Returns null between the step's transactions. */
    @Nullable
    StepDatabase inTransactionOf() {
        return inTransactionOf;
    }

    void inTransactionOf(@Nullable StepDatabase database) {
        inTransactionOf = database;
    }

    @Override
    public void addFailureException(Throwable failure) {
        super.addFailureException(explain(failure));
    }

    /** See {@link BusinessDatabase#explain}. */
    protected Throwable explain(Throwable failure) {
        BusinessTransactions known = business;
        return known == null ? failure : known.database().explain(failure);
    }

    @Nullable
    StepProgress progress() {
        return progress;
    }

    StepProgress progress(Supplier<ChunkLoop> loops) {
        StepProgress known = progress;
        if (known == null) {
            known = new StepProgress(this, loops.get());
            progress = known;
        }
        return known;
    }

    /** Runs a task with this step's scope, on any thread. */
    void runInScope(Runnable task) {
        StepSynchronizationManager.register(this);
        try {
            task.run();
        } finally {
            StepSynchronizationManager.close();
        }
    }

    @Override
    public boolean isTerminateOnly() {
        if (super.isTerminateOnly() || store.wantsStop()) {
            stopSeen = true;
            return true;
        }
        return false;
    }

    /**
     * Tells a {@link StoppableTasklet} that is running now to stop. Other steps find out by themselves. The tasklet's
     * {@code stop} may block, so it gets a thread of its own.
     */
    public void stopTasklet() {
        Runnable stopper = taskletStopper;
        if (stopper != null) {
            taskletStopper = null;
            stopSeen = true;
            Thread thread = new Thread(() -> runInScope(stopper), "partita-stop-" + getStepName());
            thread.setDaemon(true);
            thread.start();
        }
    }

    void stopTaskletWith(@Nullable Runnable stopper) {
        taskletStopper = stopper;
    }

    /** Tells whether the step's code has been told of a stop that came from outside. */
    boolean sawStop() {
        return stopSeen && store.wantsStop();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other != null && super.equals(other) && !hasOtherStoreThan(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
