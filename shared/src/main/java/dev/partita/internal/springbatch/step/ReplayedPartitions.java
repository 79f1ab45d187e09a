package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.PrivateFields;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.partition.StepExecutionAggregator;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.step.StepExecution;

/**
 * Gives the aggregator of a locally partitioned step the partitions that completed before an interruption. Spring Batch
 * 6.1 does that itself, but 6.0 aggregates only those that it has just executed.
 */
record ReplayedPartitions(StepExecutionAggregator aggregator, StepExecutionSplitter splitter)
        implements StepExecutionAggregator {

    static void installIn(PartitionStep step) {
        if (PrivateFields.getOrNull(step, "stepExecutionSplitter") instanceof StepExecutionSplitter splitter) {
            var aggregator = PrivateFields.get(step, "stepExecutionAggregator", StepExecutionAggregator.class);
            step.setStepExecutionAggregator(new ReplayedPartitions(aggregator, splitter));
        }
    }

    @Override
    public void aggregate(StepExecution result, Collection<StepExecution> executions) {
        aggregator.aggregate(
                result,
                result instanceof FencedExecution ? withReplayed(result.getJobExecution(), executions) : executions);
    }

    /** The journal adds what it replays to the job execution. Those step executions still name the one that ran them. */
    private Collection<StepExecution> withReplayed(JobExecution job, Collection<StepExecution> executions) {
        Map<String, StepExecution> all = new LinkedHashMap<>();
        executions.forEach(execution -> all.put(execution.getStepName(), execution));
        int executed = all.size();
        for (StepExecution step : job.getStepExecutions()) {
            if (step.getJobExecution().getId() != job.getId()
                    && step.getStepName().startsWith(splitter.getStepName() + ":")
                    && step.getStatus() == BatchStatus.COMPLETED) {
                all.putIfAbsent(step.getStepName(), step);
            }
        }
        return all.size() == executed ? executions : List.copyOf(all.values());
    }
}
