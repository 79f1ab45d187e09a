package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.PrivateFields;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.partition.StepExecutionAggregator;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.step.StepExecution;

/**
 * Deals with the partitions of a locally partitioned step that completed before an interruption. They do not start again,
 * even if the worker step allows a start if complete. The aggregator gets them: Spring Batch 6.1 sees to that itself, but
 * 6.0 aggregates only those that it has just executed.
 */
public record ReplayedPartitions(StepExecutionSplitter splitter, StepExecutionAggregator aggregator)
        implements StepExecutionSplitter, StepExecutionAggregator {

    static void installIn(PartitionStep step) {
        if (PrivateFields.getOrNull(step, "stepExecutionSplitter") instanceof StepExecutionSplitter splitter) {
            var both = new ReplayedPartitions(
                    splitter, PrivateFields.get(step, "stepExecutionAggregator", StepExecutionAggregator.class));
            step.setStepExecutionSplitter(both);
            step.setStepExecutionAggregator(both);
        }
    }

    /** Notes a completed partition of the step that is running on this thread. */
    public static void add(StepExecution partition) {
        FencedStepExecution whole = FencedStepExecution.current();
        if (whole != null) {
            whole.replayedPartitions().put(partition.getStepName(), partition);
        }
    }

    /** Returns the partition of this name, if it has been noted for the step that is running on this thread. */
    public static Optional<StepExecution> find(String name) {
        return Optional.ofNullable(FencedStepExecution.current())
                .map(whole -> whole.replayedPartitions().get(name));
    }

    @Override
    public String getStepName() {
        return splitter.getStepName();
    }

    @Override
    public Set<StepExecution> split(StepExecution whole, int gridSize) throws JobExecutionException {
        Set<StepExecution> partitions = splitter.split(whole, gridSize);
        Map<String, StepExecution> replayed = replayedIn(whole);
        if (replayed.isEmpty()) {
            return partitions;
        }
        Set<StepExecution> remaining = new HashSet<>(partitions);
        remaining.removeIf(partition -> replayed.containsKey(partition.getStepName()));
        return remaining;
    }

    @Override
    public void aggregate(StepExecution whole, Collection<StepExecution> executions) {
        if (replayedIn(whole).isEmpty()) {
            aggregator.aggregate(whole, executions);
            return;
        }
        Map<String, StepExecution> all = new LinkedHashMap<>(replayedIn(whole));
        executions.forEach(execution -> all.put(execution.getStepName(), execution));
        aggregator.aggregate(whole, List.copyOf(all.values()));
    }

    private static Map<String, StepExecution> replayedIn(StepExecution whole) {
        return whole instanceof FencedStepExecution fenced ? fenced.replayedPartitions() : Map.of();
    }
}
