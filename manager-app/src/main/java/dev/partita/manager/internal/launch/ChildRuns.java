package dev.partita.manager.internal.launch;

import dev.partita.internal.fence.BatchRepository;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.Run;
import dev.partita.internal.ledger.StepTable;
import dev.partita.manager.internal.own.Errands;
import dev.partita.manager.internal.own.JobCatalog;
import dev.partita.manager.internal.own.OwnedRun;
import dev.partita.manager.internal.own.OwnedRuns;
import dev.partita.manager.internal.own.RunCustodian;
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
import org.springframework.batch.core.step.job.JobStep;

/**
 * The runs that JobSteps launch. A child is adopted like any run, and may end while its parent has no manager. So a
 * JobStep that executes again takes up the child that it had launched, which a second launch would collide with.
 */
public final class ChildRuns {

    /** Where a step notes its class before it executes. Spring Batch has deprecated its own constant for this. */
    private static final String STEP_TYPE = "batch.stepType";

    /** A JobStep of a run, while it calls its JobOperator. */
    record Parent(OwnedRun run, GuardedStepExecution step) {

        static @Nullable Parent ofThisThread() {
            GuardedStepExecution step = GuardedStepExecution.current();
            JobContext job = JobSynchronizationManager.getContext();
            // The child's own listeners run inside the step too, but in another job.
            return step != null
                            && job != null
                            && job.getJobExecution().equals(step.getJobExecution())
                            && JobStep.class
                                    .getName()
                                    .equals(step.getExecutionContext().get(STEP_TYPE))
                            && step.custodian() instanceof RunCustodian custodian
                    ? new Parent(custodian.run(), step)
                    : null;
        }

        /** Belongs in the child's launch transaction, which it undoes if the parent has passed to another manager. */
        void launches(long child, Ledger ledger) {
            if (!ledger.ownership().holds(run.tenure())) {
                throw run.deposed();
            }
            ledger.steps().setChild(run.tenure(), step.getId(), child);
        }
    }

    interface Launch {
        /** @param earlier the parameters of the child to restart, in place of those that the step has asked for */
        JobExecution proceed(Optional<JobParameters> earlier) throws Throwable;
    }

    /** @param unheard whether nothing but a change of manager has come between the child's launch and now */
    private record Child(Run run, boolean unheard) {}

    private final Ledger ledger;
    private final BatchRepository batch;
    private final JobCatalog catalog;
    private final OwnedRuns owned;
    private final Errands errands;
    private final Follower follower;

    ChildRuns(
            Ledger ledger,
            BatchRepository batch,
            JobCatalog catalog,
            OwnedRuns owned,
            Errands errands,
            Follower follower) {
        this.ledger = ledger;
        this.batch = batch;
        this.catalog = catalog;
        this.owned = owned;
        this.errands = errands;
        this.follower = follower;
    }

    JobExecution run(Parent parent, Job job, Executor executor, Launch launch) throws Throwable {
        catalog.addLaunched(job);
        Child child = earlierChild(parent).orElse(null);
        JobExecution outcome;
        if (child == null) {
            outcome = launch.proceed(Optional.empty());
        } else if (child.run().endedAt() == null) {
            if (errands.include(parent.run().tenure().run())) {
                errands.add(child.run().id());
            }
            outcome = follower.followOn(executor, child.run());
        } else if (child.unheard() || child.run().status() == BatchStatus.COMPLETED) {
            outcome = follower.outcomeOf(child.run());
        } else {
            outcome = launch.proceed(
                    Optional.of(batch.jobExecution(child.run().jobExecutionId()).getJobParameters()));
        }
        // A shutdown ends the wait, and a JobStep would take a child that is still going for a success.
        if (outcome.isRunning() && !owned.isOpen()) {
            throw parent.run().deposed();
        }
        return outcome;
    }

    /** Looks back through the step's unfinished executions. In a loop, each turn launches a child of its own. */
    private Optional<Child> earlierChild(Parent parent) {
        List<StepTable.Entry> history = ledger.steps()
                .history(parent.run().tenure().run(), parent.step().getStepName());
        boolean unheard = true;
        for (int i = history.size() - 2; i >= 0; i--) {
            StepTable.Entry entry = history.get(i);
            if (entry.status() == BatchStatus.COMPLETED
                    || (entry.visit() != null
                            && !entry.visit().equals(parent.step().visit()))
                    || entry.jobExecutionId() == parent.step().getJobExecution().getId()) {
                break;
            }
            unheard &= entry.handedOver()
                    && entry.jobExecutionId() >= parent.run().tenure().launch();
            if (entry.childRun() != null) {
                Run run = ledger.runs().find(entry.childRun()).orElse(null);
                return run == null ? Optional.empty() : Optional.of(new Child(run, unheard));
            }
        }
        return Optional.empty();
    }
}
