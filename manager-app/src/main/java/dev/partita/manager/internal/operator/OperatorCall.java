package dev.partita.manager.internal.operator;

import dev.partita.manager.internal.run.OwnedRun;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;

/** One call of a JobOperator that may launch a job. The repository and the operator's executor find it on the thread. */
public final class OperatorCall implements AutoCloseable {

    private static final ThreadLocal<@Nullable OperatorCall> CURRENT = new ThreadLocal<>();

    private final ChildRuns.@Nullable Parent parent;
    private volatile @Nullable OwnedRun run;
    private volatile @Nullable JobExecution outcome;

    private OperatorCall(ChildRuns.@Nullable Parent parent) {
        this.parent = parent;
    }

    static OperatorCall begin(ChildRuns.@Nullable Parent parent) {
        OperatorCall call = new OperatorCall(parent);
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

    static void launched(OwnedRun run) {
        OperatorCall call = CURRENT.get();
        if (call != null) {
            call.run = run;
        }
    }

    /** Takes the call off the thread, which may be about to execute the job. */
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

    /** Returns the job execution that speaks for the run, if that is not one that the operator made. */
    Optional<JobExecution> outcome() {
        return Optional.ofNullable(outcome);
    }

    @Override
    public void close() {
        CURRENT.remove();
    }
}
