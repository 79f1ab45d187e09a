package dev.partita.manager.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.manager.internal.launch.EarlierRun;
import dev.partita.manager.internal.launch.EarlierRun.Fact;
import dev.partita.manager.internal.launch.EarlierRun.FoundBy;
import dev.partita.manager.internal.launch.LaunchDecision;
import dev.partita.manager.internal.launch.LaunchDecision.Caller;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.ManagerStepOwner;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.StartupLaunches;
import dev.partita.manager.internal.run.StepTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.JobContext;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;

/**
 * The runs that JobSteps launch. A child run is adopted like any other, and may end while its parent has no manager. So
 * a JobStep that executes again continues with the child that it launched before; a second launch would be refused.
 */
public record ChildRuns(
        RunTable runs,
        StepTable steps,
        BatchRepository batch,
        JobCatalog catalog,
        OwnedRuns owned,
        StartupLaunches startup,
        RunWaiter waiter) {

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
                            && step.owner() instanceof ManagerStepOwner owner
                    ? new Parent(owner.run(), step)
                    : null;
        }
    }

    JobExecution launchOrAttach(OperatorCall call, Parent parent, Job job, Executor executor) throws Throwable {
        catalog.addLaunched(job);
        EarlierRun earlier = earlierChild(parent).orElse(null);
        LaunchDecision decision = LaunchDecision.of(Caller.JOB_OPERATOR, earlier);
        Run child = earlier == null ? null : runs.find(earlier.id()).orElseThrow(() -> Refusal.noRun(earlier.id()));
        JobExecution outcome;
        if (child != null && decision != LaunchDecision.RESTART) {
            if (startup.include(parent.run().id())) {
                startup.add(child.id());
            }
            outcome = waiter.outcomeOf(child, executor);
        } else {
            if (child != null) {
                call.replaceParameters(
                        batch.jobExecution(child.jobExecutionId()).getJobParameters());
            }
            // The write throws, and so undoes the child's launch, if another manager has adopted the parent.
            outcome = (JobExecution) requireNonNull(call.proceed(launched -> parent.run()
                    .write(() -> steps.setChild(parent.run().id(), parent.step().getId(), launched))));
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
    private Optional<EarlierRun> earlierChild(Parent parent) {
        List<StepTable.Entry> history =
                steps.history(parent.run().id(), parent.step().getStepName());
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
                // A step that has only changed managers since it launched the child has not had its outcome.
                boolean unseen = onlyHandedOver;
                return runs.find(entry.childRun())
                        .map(run -> EarlierRun.of(run, FoundBy.JOB_STEP).with(Fact.OUTCOME_UNSEEN, unseen));
            }
        }
        return Optional.empty();
    }
}
