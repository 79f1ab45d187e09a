package dev.partita.internal.fence;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;

/** A step execution that is stored through a custodian, and stops when the custodian wants it to. */
public class GuardedStepExecution extends StepExecution implements Custodian.Ward {

    private final transient Custodian custodian;
    private final @Nullable String visit;
    private transient volatile @Nullable StepProgress progress;
    private transient volatile boolean stopSeen;
    private transient volatile @Nullable Runnable taskletStopper;

    /** @param visit its key in the {@link Journal}; null for a partition itself, which is part of no flow */
    public GuardedStepExecution(long id, String name, GuardedJobExecution job, @Nullable String visit) {
        super(id, name, job);
        this.custodian = job.custodian();
        this.visit = visit;
    }

    /** Returns the guarded execution whose step is running on this thread, if there is one. */
    public static @Nullable GuardedStepExecution current() {
        StepContext context = StepSynchronizationManager.getContext();
        return context != null && context.getStepExecution() instanceof GuardedStepExecution guarded ? guarded : null;
    }

    @Override
    public Custodian custodian() {
        return custodian;
    }

    public @Nullable String visit() {
        return visit;
    }

    /** Tells whether the step commits through {@link FencedTransactions}. That is known once it opens its streams. */
    public boolean isFenced() {
        return progress != null;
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
        if (super.isTerminateOnly() || custodian.wantsStop()) {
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
        return stopSeen && custodian.wantsStop();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other != null && super.equals(other) && !isStrangerTo(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
