package dev.partita.internal.springbatch.flow;

import dev.partita.internal.model.Counts;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.PartitionCallbacks;
import dev.partita.internal.springbatch.step.StepMarks;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.partition.StepExecutionAggregator;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.partition.support.SimpleStepExecutionSplitter;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * Splits a locally partitioned step against the {@link Journal}, in which each partition is a visit. Those that completed
 * before an interruption do not start again, and the aggregator still gets them.
 */
record LocalPartitions(SimpleStepExecutionSplitter stock, StepExecutionAggregator aggregator)
        implements StepExecutionSplitter, StepExecutionAggregator {

    /** This is stored as JSON, so the names of the components must not change. */
    record Plan(long launch, List<String> names) {}

    private static final String GRID_SIZE = "SimpleStepExecutionSplitter.GRID_SIZE";

    static void installIn(PartitionStep step) {
        if (PrivateMember.PARTITION_SPLITTER.getOrNull(step) instanceof SimpleStepExecutionSplitter splitter) {
            var both = new LocalPartitions(splitter, PrivateMember.PARTITION_AGGREGATOR.get(step));
            step.setStepExecutionSplitter(both);
            step.setStepExecutionAggregator(both);
        }
    }

    @Override
    public String getStepName() {
        return stock.getStepName();
    }

    @Override
    public Set<StepExecution> split(StepExecution step, int gridSize) throws JobExecutionException {
        if (!(step instanceof FencedStepExecution whole)) {
            return stock.split(step, gridSize);
        }
        if (new PartitionCallbacks(whole).hasAggregatedInThisLaunch()) {
            return Set.of();
        }
        long size = whole.getExecutionContext().getLong(GRID_SIZE, gridSize);
        whole.getExecutionContext().putLong(GRID_SIZE, size);
        Map<String, ExecutionContext> planned = partition(whole, (int) size);
        Set<String> names = namesFor(whole, planned.keySet());
        whole.owner().updateContext(whole);
        Set<StepExecution> partitions = new LinkedHashSet<>();
        for (String key : names) {
            String name = getStepName() + ":" + key;
            EarlierVisit earlier = whole.owner().journal().arriveAt(name);
            if (earlier == null) {
                ExecutionContext context = planned.get(key);
                if (context == null) {
                    throw new JobExecutionException(
                            "Partition '%s' had not started, and its partitioner no longer makes it".formatted(name));
                }
                partitions.add(whole.owner().journal().createStepExecution(name, context));
            } else if (startsAgain(earlier)) {
                partitions.add(whole.owner().journal().createStepExecution(name, earlier.checkpoint()));
            } else if (earlier.rule() == EarlierVisit.Rule.REPLAY) {
                whole.replayedPartitions().put(name, earlier.execution());
            }
        }
        new PartitionCallbacks(whole).beforePartitions(() -> !partitions.isEmpty());
        return partitions;
    }

    /** Spring Batch 6.1 adds the partitions of earlier job executions itself, but 6.0 does not. */
    @Override
    public void aggregate(StepExecution step, Collection<StepExecution> executions) {
        if (!(step instanceof FencedStepExecution whole)) {
            aggregator.aggregate(step, executions);
            return;
        }
        Map<String, StepExecution> all = new LinkedHashMap<>(whole.replayedPartitions());
        executions.forEach(execution -> all.put(execution.getStepName(), execution));
        // An earlier execution may have stored the sums, with the writes of its aggregator or its listeners.
        Counts.NONE.applyTo(whole);
        new PartitionCallbacks(whole).aggregate(() -> aggregator.aggregate(whole, List.copyOf(all.values())));
    }

    @SuppressWarnings("unchecked") // It is what asStored has made.
    private Map<String, ExecutionContext> partition(FencedStepExecution whole, int size) {
        if (new PartitionCallbacks(whole).committedPlan() instanceof Map<?, ?> committed) {
            Map<String, ExecutionContext> planned = new LinkedHashMap<>();
            ((Map<String, Map<String, Object>>) committed)
                    .forEach((name, context) -> planned.put(name, new ExecutionContext(context)));
            return planned;
        }
        Partitioner partitioner = PrivateMember.SPLITTER_PARTITIONER.get(stock);
        return new PartitionCallbacks(whole).plan(() -> partitioner.partition(size), LocalPartitions::asStored);
    }

    private static Object asStored(Map<String, ExecutionContext> planned) {
        Map<String, Map<String, Object>> maps = new LinkedHashMap<>();
        planned.forEach((name, context) -> maps.put(name, new HashMap<>(context.toMap())));
        return maps;
    }

    /** The step's own work may have changed what the partitioner sees, so the first plan stands. A restart may add to it. */
    private static Set<String> namesFor(FencedStepExecution whole, Set<String> planned) {
        long launch = whole.owner().launch();
        Plan first = whole.getExecutionContext().get(StepMarks.LOCAL_PLAN) instanceof String json
                ? JsonMapper.shared().readValue(json, Plan.class)
                : null;
        Set<String> names = new LinkedHashSet<>(first == null ? List.of() : first.names());
        if (first == null || first.launch() != launch) {
            names.addAll(planned);
        }
        whole.getExecutionContext()
                .putString(
                        StepMarks.LOCAL_PLAN,
                        JsonMapper.shared().writeValueAsString(new Plan(launch, List.copyOf(names))));
        return names;
    }

    private boolean startsAgain(EarlierVisit earlier) throws JobExecutionException {
        StepExecution last = earlier.execution();
        return switch (last.getStatus()) {
            case COMPLETED ->
                earlier.rule() == EarlierVisit.Rule.RESTART && PrivateMember.SPLITTER_REPEATS.isTrue(stock);
            case FAILED, STOPPED -> true;
            default ->
                throw new JobExecutionException("Partition '%s' cannot be restarted, because it has the status %s"
                        .formatted(last.getStepName(), last.getStatus()));
        };
    }
}
