package dev.partita.manager.internal.operator;

import dev.partita.manager.internal.run.OwnedRun;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;

/**
 * One call of a JobOperator that may launch a job. It is kept in a thread local, where the wrapped JobRepository and
 * the operator's executor find it.
 */
public final class OperatorCall implements AutoCloseable {

    private static final ThreadLocal<@Nullable OperatorCall> CURRENT = new ThreadLocal<>();

    private final ChildRuns.@Nullable Parent parent;
    private final @Nullable Long restarted;
    private volatile @Nullable OwnedRun run;
    private volatile @Nullable JobExecution outcome;

    private OperatorCall(ChildRuns.@Nullable Parent parent, @Nullable Long restarted) {
        this.restarted = restarted;
        this.parent = parent;
    }

    static OperatorCall begin(ChildRuns.@Nullable Parent parent, @Nullable Long restarted) {
        OperatorCall call = new OperatorCall(parent, restarted);
        CURRENT.set(call);
        return call;
    }

    /** Tells whether this thread is in a JobOperator, on its way to create a job execution. */
    static boolean isLaunching() {
        OperatorCall call = CURRENT.get();
        return call != null && call.run == null;
    }

    /** Returns the JobStep that is making the call on this thread, if one is. */
    static Optional<ChildRuns.Parent> parent() {
        return Optional.ofNullable(CURRENT.get()).map(call -> call.parent);
    }

    /** Returns the id of the job execution that the call on this thread is to restart, if it names one. */
    static Optional<Long> restarted() {
        return Optional.ofNullable(CURRENT.get()).map(call -> call.restarted);
    }

    static void launched(OwnedRun run) {
        OperatorCall call = CURRENT.get();
        if (call != null) {
            call.run = run;
        }
    }

    /** Returns the call and removes it from the thread, because the same thread may execute the job next. */
    static Optional<OperatorCall> take() {
        OperatorCall call = CURRENT.get();
        CURRENT.remove();
        return Optional.ofNullable(call);
    }

    Optional<OwnedRun> run() {
        return Optional.ofNullable(run);
    }

    void endsWith(JobExecution last) {
        outcome = last;
    }

    /**
     * Returns the run's last job execution, if the caller should get that instead of the one that the operator created.
     */
    Optional<JobExecution> outcome() {
        return Optional.ofNullable(outcome);
    }

    @Override
    public void close() {
        CURRENT.remove();
    }
}
