package dev.partita.manager.internal.operator;

import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.TaskRejectedException;

/**
 * Replaces a JobOperator's executor. Jobs still run on the original, but with the same handling as on the manager's own
 * threads.
 */
record RunExecutor(TaskExecutor original, ObjectProvider<OwnedRuns> owned, ObjectProvider<RunWaiter> waiter)
        implements TaskExecutor {

    @Override
    public void execute(Runnable job) {
        OperatorCall call = OperatorCall.take().orElse(null);
        OwnedRun run = call == null ? null : call.run().orElse(null);
        if (call == null || run == null) {
            original.execute(job);
            return;
        }
        Runnable work = owned.getObject().work(run, execution -> job.run());
        RunWaiter outcomes = waiter.getObject();
        try {
            original.execute(() -> {
                work.run();
                if (!run.hasEnded()) {
                    call.endsWith(outcomes.follow(run.execution()));
                }
            });
        } catch (TaskRejectedException e) {
            run.failToStart(e);
            throw e;
        }
    }
}
