package dev.partita.manager.internal.operator;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.StepTable;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.RunStore;
import dev.partita.manager.internal.run.StartupLaunches;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.JobContext;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;

/**
 * The runs that JobSteps launch. A child run is adopted like any other, and may end while its parent has no manager. So
 * a JobStep that executes again continues with the child that it launched before; a second launch would be refused.
 */
public final class ChildRuns {

    /** A JobStep of a run, while it calls its JobOperator. */
    record Parent(OwnedRun run, FencedStepExecution step) {

        static @Nullable Parent ofThisThread() {
            FencedStepExecution step = FencedStepExecution.current();
            JobContext job = JobSynchronizationManager.getContext();
            // The child job's listeners also run inside this step, so check that the current job is the step's own.
            return step != null
                            && job != null
                            && job.getJobExecution().equals(step.getJobExecution())
                            && ContextKeys.isJobStep(step)
                            && step.owner() instanceof RunStore store
                    ? new Parent(store.run(), step)
                    : null;
        }

        /**
         * Links the child to this step. Call it in the child's launch transaction: it throws, and so undoes the launch,
         * if another manager has adopted the parent.
         */
        void launches(long child, Ledger ledger) {
            if (!ledger.runFence().holds(run.token())) {
                throw run.ownershipLost();
            }
            ledger.steps().setChild(run.token(), step.getId(), child);
        }
    }

    interface Launch {
        /** @param earlier the parameters of the child to restart, in place of those that the step has asked for */
        JobExecution proceed(Optional<JobParameters> earlier) throws Throwable;
    }

    /**
     * @param onlyHandedOver whether the JobStep has only changed managers since it launched the child, and so has not
     *     yet seen the child's outcome
     */
    private record Child(Run run, boolean onlyHandedOver) {}

    private final Ledger ledger;
    private final BatchRepository batch;
    private final JobCatalog catalog;
    private final OwnedRuns owned;
    private final StartupLaunches startup;
    private final RunWaiter waiter;

    ChildRuns(
            Ledger ledger,
            BatchRepository batch,
            JobCatalog catalog,
            OwnedRuns owned,
            StartupLaunches startup,
            RunWaiter waiter) {
        this.ledger = ledger;
        this.batch = batch;
        this.catalog = catalog;
        this.owned = owned;
        this.startup = startup;
        this.waiter = waiter;
    }

    JobExecution run(Parent parent, Job job, Executor executor, Launch launch) throws Throwable {
        catalog.addLaunched(job);
        Child child = earlierChild(parent).orElse(null);
        JobExecution outcome;
        if (child == null) {
            outcome = launch.proceed(Optional.empty());
        } else if (child.run().endedAt() == null) {
            if (startup.include(parent.run().token().run())) {
                startup.add(child.run().id());
            }
            outcome = waiter.followOn(executor, child.run());
        } else if (child.onlyHandedOver() || child.run().status() == BatchStatus.COMPLETED) {
            outcome = waiter.outcomeOf(child.run());
        } else {
            outcome = launch.proceed(
                    Optional.of(batch.jobExecution(child.run().jobExecutionId()).getJobParameters()));
        }
        // A shutdown ends the wait early, and a JobStep would treat a child that is still running as a success.
        if (outcome.isRunning() && !owned.isOpen()) {
            throw parent.run().ownershipLost();
        }
        return outcome;
    }

    /**
     * Finds the child of this step's earlier, unfinished executions. In a loop, each visit launches a child of its own.
     */
    private Optional<Child> earlierChild(Parent parent) {
        List<StepTable.Entry> history =
                ledger.steps().history(parent.run().token().run(), parent.step().getStepName());
        boolean onlyHandedOver = true;
        for (int i = history.size() - 2; i >= 0; i--) {
            StepTable.Entry entry = history.get(i);
            if (entry.status() == BatchStatus.COMPLETED
                    || (entry.visit() != null
                            && !entry.visit().equals(parent.step().visit()))
                    || entry.jobExecutionId() == parent.step().getJobExecution().getId()) {
                break;
            }
            onlyHandedOver &= entry.handedOver()
                    && entry.jobExecutionId() >= parent.run().token().launch();
            if (entry.childRun() != null) {
                Run run = ledger.runs().find(entry.childRun()).orElse(null);
                return run == null ? Optional.empty() : Optional.of(new Child(run, onlyHandedOver));
            }
        }
        return Optional.empty();
    }
}
