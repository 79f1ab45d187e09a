package dev.partita.internal.fence;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;

/** A step execution that is stored through a custodian, and stops when the custodian wants it to. */
public class GuardedStepExecution extends StepExecution implements Custodian.Ward {

    private final transient Custodian custodian;
    private transient volatile boolean stopSeen;
    private transient volatile @Nullable Runnable taskletStopper;

    public GuardedStepExecution(long id, String name, JobExecution job, Custodian custodian) {
        super(id, name, job);
        this.custodian = custodian;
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

    @Override
    public boolean isTerminateOnly() {
        if (super.isTerminateOnly() || custodian.wantsStop()) {
            stopSeen = true;
            return true;
        }
        return false;
    }

    /** Tells a {@link StoppableTasklet} that is running now to stop. Other steps find out by themselves. */
    public void stopTasklet() {
        Runnable stopper = taskletStopper;
        if (stopper != null) {
            taskletStopper = null;
            stopSeen = true;
            stopper.run();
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
