package dev.partita.manager.internal;

import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Policy;
import dev.partita.internal.model.Tally;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.step.PlanRunner;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.aggregate.Aggregation;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.plan.Planner;
import dev.partita.manager.internal.run.ManagerStepOwner;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.supervise.OutdatedPlans;
import dev.partita.manager.internal.supervise.Supervisor;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.StepExecution;

/** A partitioned step from start to end: plan, dispatch and supervise, aggregate. */
record PartitionedSteps(
        Planner planner, Supervisor supervisor, Aggregation aggregation, Cluster cluster, OutdatedPlans outdatedPlans)
        implements PlanRunner {

    @Override
    public void run(StepDefinition step, Policy policy, StepExecution execution) throws JobExecutionException {
        if (!(execution instanceof FencedStepExecution fenced && fenced.owner() instanceof ManagerStepOwner owner)) {
            throw new JobExecutionException(("Step '%s' must be part of a job that a JobOperator launches on the"
                            + " application's JobRepository bean, and not be hidden inside another Step.")
                    .formatted(step.name()));
        }
        cluster.refresh();

        OwnedRun run = owner.run();
        // Only a run that has been restarted can have been corrected.
        if (run.token().epoch() > 1) {
            synchronized (owner) {
                outdatedPlans.undoAll(run, execution);
            }
            aggregation.forgetReplacedPlans(execution.getJobExecution());
        }
        aggregation.reset(step, fenced);
        Plan plan = planner.planFor(run, step, policy, fenced);
        // The workers read the job's context from the repository, and a listener or the partitioner may have added to
        // it.
        owner.updateContext(execution.getJobExecution());
        Tally tally = supervisor.runToEnd(run, plan, execution.getJobExecution(), step.splitter(), step.watcher());
        aggregation.conclude(step, plan, tally, fenced);
    }
}
