package dev.partita.internal.step;

import dev.partita.PartitionedStepBuilder;
import dev.partita.StragglerSplitter;
import dev.partita.StreamingPartitioner;
import dev.partita.internal.model.PolicyDraft;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.partition.StepExecutionAggregator;
import org.springframework.batch.core.step.StepExecution;

/**
 * What {@link PartitionedStepBuilder} collected.
 *
 * @param partitionsInTransaction false for a streaming one. That reads on a connection of its own, which would not see what it
 *     has written in a transaction
 */
public record StepDefinition(
        String name,
        String workerStep,
        StreamingPartitioner partitioner,
        boolean partitionsInTransaction,
        @Nullable StragglerSplitter splitter,
        PolicyDraft policy,
        BiConsumer<JobParameters, PolicyDraft> perRun,
        @Nullable Consumer<StepExecution> watcher,
        @Nullable StepExecutionAggregator aggregator,
        @Nullable Function<StepExecution, ?> result,
        List<StepExecutionListener> listeners,
        boolean allowStartIfComplete,
        int startLimit) {}
