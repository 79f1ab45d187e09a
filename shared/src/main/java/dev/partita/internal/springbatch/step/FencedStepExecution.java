package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.flow.Journal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.dao.DataAccessException;

/** A step execution that is stored through a store, and stops when the store wants it to. */
public class FencedStepExecution extends StepExecution implements FencedExecution {

    private static final long NO_STEP = 0;

    private final transient StepOwner owner;
    private final @Nullable String visit;
    private final transient Map<String, StepExecution> replayedPartitions = new LinkedHashMap<>();
    private transient volatile @Nullable StepTransactions transactions;
    private transient volatile boolean storedOnlyByCheckpoints;
    private transient volatile boolean readsItems;
    private transient volatile boolean runsTasklet;
    private transient volatile boolean repeated;
    private transient volatile boolean stopSeen;
    private transient volatile @Nullable Runnable taskletStopper;
    private transient volatile @Nullable String shownWait;

    /** @param visit its key in the {@link Journal}; null for a partition itself, which is part of no flow */
    public FencedStepExecution(long id, String name, FencedJobExecution job, @Nullable String visit) {
        super(id, name, job);
        this.owner = job.owner();
        this.visit = visit;
    }

    /** Returns the fenced execution whose step is running on this thread, if there is one. */
    public static @Nullable FencedStepExecution current() {
        StepContext context = StepSynchronizationManager.getContext();
        return context != null && context.getStepExecution() instanceof FencedStepExecution fenced ? fenced : null;
    }

    @Override
    public StepOwner owner() {
        return owner;
    }

    public @Nullable String visit() {
        return visit;
    }

    /** For a locally partitioned step: the partitions of this visit that completed before an interruption, by name. */
    public Map<String, StepExecution> replayedPartitions() {
        return replayedPartitions;
    }

    /** Returns an execution that stands for a job's listeners or deciders. It has no row: its checkpoint is the job's context. */
    static FencedStepExecution standingFor(FencedJobExecution job) {
        return new FencedStepExecution(NO_STEP, job.getJobInstance().getJobName(), job, null);
    }

    public boolean standsForJob() {
        return getId() == NO_STEP;
    }

    /** Returns the transaction for callbacks that run between this step's listeners. */
    CallbackTransaction callbackTransaction() {
        return new CallbackTransaction(requireNonNull(transactions));
    }

    /** Notes that the step has completed before a restart, and runs again because it allows that. */
    public void markAsRepeated() {
        repeated = true;
    }

    boolean isRepeated() {
        return repeated;
    }

    /** Tells whether the {@link StepRunner} has taken it up, and so will store its end. */
    public boolean hasRunner() {
        return transactions != null;
    }

    /** For a step that runs its own transactions. Returns what to run once this thread's has committed. */
    public Runnable storeCheckpoint() {
        StepTransactions known = transactions;
        StepOwner.Progress progress = StepOwner.Progress.of(this);
        return known == null
                ? owner.checkpointOf(this, progress).storeIn(owner.ledgerStoreOf(this))
                : known.storeCheckpoint(progress);
    }

    /** Tells the runner's observers of a point in work that the runner does not take apart. */
    public void reached(StepObserver.Point point) {
        StepTransactions known = transactions;
        if (known != null) {
            known.reached(point);
        }
    }

    /**
     * Tells whether this is a chunk step that is marked as finished. If it then fails, as by a listener that checks its
     * counts, the mark must be taken back: the next execution is to read what an operator has put right.
     */
    public boolean hasReadAllItems() {
        return readsItems
                && getExecutionContext().containsKey(StepMarks.FINISHED)
                && !getExecutionContext().containsKey(StepListeners.AFTER_STEP);
    }

    /** Tells whether this is a running step with a tasklet of the application's. */
    public boolean isInTasklet() {
        return runsTasklet && getEndTime() == null;
    }

    /** Tells whether only its checkpoints store it. A call to the JobRepository would store work that has not committed. */
    public boolean isStoredOnlyByCheckpoints() {
        return storedOnlyByCheckpoints;
    }

    void runsIn(StepTransactions transactions, boolean storedOnlyByCheckpoints) {
        this.transactions = transactions;
        this.storedOnlyByCheckpoints = storedOnlyByCheckpoints;
    }

    void workBegins(boolean readsItems) {
        this.readsItems = readsItems;
        this.runsTasklet = !readsItems;
    }

    /** Shows operators what the step waits for. The step's work does not depend on that, so a failure is only logged. */
    public void waitsFor(@Nullable String reason) {
        try {
            if (!standsForJob() && !Objects.equals(reason, shownWait)) {
                owner.waitsFor(this, reason);
                shownWait = reason;
            }
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(FencedStepExecution.class).debug("The wait will be stored at the next call", e);
        }
    }

    /** Runs a task with this step's scope, on any thread. */
    public void runInScope(Runnable task) {
        StepSynchronizationManager.register(this);
        try {
            task.run();
        } finally {
            StepSynchronizationManager.close();
        }
    }

    /** Calls a task with the scopes of this step and its job, on any thread. */
    <T> T callInScope(Callable<T> task) throws Exception {
        StepSynchronizationManager.register(this);
        JobSynchronizationManager.register(getJobExecution());
        try {
            return task.call();
        } finally {
            JobSynchronizationManager.close();
            StepSynchronizationManager.close();
        }
    }

    @Override
    public boolean isTerminateOnly() {
        if (super.isTerminateOnly() || owner.wantsStop()) {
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
        return stopSeen && owner.wantsStop();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other != null && super.equals(other) && !hasOtherOwnerThan(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
