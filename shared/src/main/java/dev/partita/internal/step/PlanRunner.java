package dev.partita.internal.step;

import dev.partita.internal.model.Policy;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.StepExecution;

/** Plans a partitioned step, waits until its partitions have ended, and aggregates them. Only a manager has one. */
public interface PlanRunner {

    void run(StepDefinition step, Policy policy, StepExecution execution) throws JobExecutionException;
}
