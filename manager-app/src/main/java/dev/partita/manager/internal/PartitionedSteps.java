package dev.partita.manager.internal;

import dev.partita.internal.fence.Custodian;
import dev.partita.internal.ledger.Plan;
import dev.partita.internal.ledger.Tally;
import dev.partita.internal.step.PlanRunner;
import dev.partita.internal.step.Policy;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.aggregate.Aggregation;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.own.OwnedRun;
import dev.partita.manager.internal.own.RunCustodian;
import dev.partita.manager.internal.split.Planner;
import dev.partita.manager.internal.supervise.Supervisor;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.StepExecution;

/** A partitioned step from start to end: split, dispatch and supervise, aggregate. */
record PartitionedSteps(Planner planner, Supervisor supervisor, Aggregation aggregation, Cluster cluster)
        implements PlanRunner {

    @Override
    public void run(StepDefinition step, Policy policy, StepExecution execution) throws JobExecutionException {
        if (!(execution instanceof Custodian.Ward ward && ward.custodian() instanceof RunCustodian custodian)) {
            throw new JobExecutionException(("Step '%s' must be part of a job that a JobOperator launches on the"
                            + " application's JobRepository bean, and not be hidden inside another Step.")
                    .formatted(step.name()));
        }
        cluster.refresh();

        OwnedRun run = custodian.run();
        Plan plan = planner.planFor(run, step, policy);
        // The workers read the job's context from the repository, and a listener or the partitioner may have added to
        // it.
        custodian.updateContext(execution.getJobExecution());
        Tally tally =
                supervisor.seeThrough(run, plan, execution.getJobExecution().getId());
        aggregation.conclude(step, plan, tally, execution);
    }
}
