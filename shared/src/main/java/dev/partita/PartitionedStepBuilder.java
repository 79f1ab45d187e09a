package dev.partita;

import dev.partita.internal.model.PolicyDraft;
import dev.partita.internal.step.StepDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.partition.StepExecutionAggregator;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * Defines a step that splits into partitions and waits while the workers run them. Only a partitioner is required.
 *
 * <p>The plan is made once for a job instance. A restart ignores the partitioner and the grid size, and runs the
 * unfinished partitions from their checkpoints.
 */
public final class PartitionedStepBuilder {

    private static final Logger log = LoggerFactory.getLogger(PartitionedStepBuilder.class);

    private final String name;
    private final Function<StepDefinition, Step> steps;
    private final List<StepExecutionListener> listeners = new ArrayList<>();
    private final List<BiConsumer<JobParameters, PartitionedStepBuilder>> perRun = new ArrayList<>();
    private final PolicyDraft policy;
    private @Nullable String workerStep;
    private @Nullable StreamingPartitioner partitioner;
    private boolean partitionsInTransaction;
    private @Nullable StragglerSplitter splitter;
    private @Nullable Consumer<StepExecution> watcher;
    private @Nullable StepExecutionAggregator aggregator;
    private @Nullable Function<StepExecution, ?> result;
    private boolean allowStartIfComplete;
    private int startLimit = Integer.MAX_VALUE;

    PartitionedStepBuilder(String name, Function<StepDefinition, Step> steps) {
        this(name, steps, new PolicyDraft());
    }

    private PartitionedStepBuilder(String name, Function<StepDefinition, Step> steps, PolicyDraft policy) {
        this.name = name;
        this.steps = steps;
        this.policy = policy;
    }

    /**
     * Sets how the work is cut, and what runs each piece.
     *
     * @param workerStep the bean name of an ordinary chunk or tasklet step on the workers
     */
    public PartitionedStepBuilder partitioner(String workerStep, Partitioner partitioner) {
        streamingPartitioner(
                workerStep,
                gridSize -> partitioner.partition(gridSize).entrySet().stream()
                        .map(entry -> new Partition(entry.getKey(), entry.getValue())));
        partitionsInTransaction = true;
        return this;
    }

    /** Like {@link #partitioner}, for plans that are very large or carry labels. */
    public PartitionedStepBuilder streamingPartitioner(String workerStep, StreamingPartitioner partitioner) {
        this.workerStep = workerStep;
        this.partitioner = partitioner;
        this.partitionsInTransaction = false;
        return this;
    }

    /** Sets the hint that the partitioner gets. By default it is the number of slots on the live workers. */
    public PartitionedStepBuilder gridSize(int gridSize) {
        policy.setGridSize(gridSize);
        return this;
    }

    /**
     * Lets idle slots take over the rest of a partition that would end long after the others. The partition stops at a
     * checkpoint, what is left becomes new partitions, and it then completes with what it has done. Every reader and tasklet
     * of the worker step must keep its place in the context.
     */
    public PartitionedStepBuilder splitStragglers(StragglerSplitter splitter) {
        this.splitter = splitter;
        return this;
    }

    /**
     * Sets what sums up the partitions. It sees each partition of the plan once, with the counts of all its attempts,
     * in a collection that is read from the database page by page.
     */
    public PartitionedStepBuilder aggregator(StepExecutionAggregator aggregator) {
        this.aggregator = aggregator;
        return this;
    }

    /**
     * Sets what sees the partitions while the step runs, on the manager's thread for the step. About twice a second it gets each
     * running partition as of its last checkpoint, and each that has ended since. It may see the same state again, and the step may
     * end before it has seen all, so only an aggregator can add up. If it throws, the partitions stop at their checkpoints, and the step fails.
     */
    public PartitionedStepBuilder watcher(Consumer<StepExecution> watcher) {
        this.watcher = watcher;
        return this;
    }

    /**
     * Sets the run's {@code result} when this step completes.
     *
     * @param result gets the aggregated step execution, and returns something that Jackson writes as a JSON object
     */
    public PartitionedStepBuilder result(Function<StepExecution, ?> result) {
        this.result = result;
        return this;
    }

    /** Sets how often a failed partition is tried again, from its checkpoint. The default is 0. */
    public PartitionedStepBuilder retries(int retries) {
        policy.setRetries(retries);
        return this;
    }

    /** Sets the wait before a retry. The default is one second. */
    public PartitionedStepBuilder retryInterval(Duration interval) {
        policy.setRetryInterval(interval);
        return this;
    }

    /** Multiplies the wait before each further retry by {@code multiplier}, up to {@code maxInterval}. */
    public PartitionedStepBuilder retryBackoff(double multiplier, Duration maxInterval) {
        policy.setRetryMultiplier(multiplier);
        policy.setMaxRetryInterval(maxInterval);
        return this;
    }

    /** Fails an attempt that runs for longer than this. It can be retried like any other failure. */
    public PartitionedStepBuilder timeout(Duration timeout) {
        policy.setTimeout(timeout);
        return this;
    }

    /** Lets the step complete although up to so many partitions have failed. The default is 0. */
    public PartitionedStepBuilder failureBudget(long partitions) {
        policy.setFailureBudget(partitions);
        return this;
    }

    /** Lets the step complete although up to this percentage of its partitions have failed. */
    public PartitionedStepBuilder failureBudgetPercent(double percent) {
        policy.setFailureBudgetPercent(percent);
        return this;
    }

    /** Stops the other partitions as soon as the failure budget is spent. By default they run to their end. */
    public PartitionedStepBuilder failFast() {
        policy.setFailFast(true);
        return this;
    }

    /**
     * Switches failover on (the default) or off. Without it, a partition that loses its worker fails instead of moving,
     * and only an operator's restart runs it again.
     */
    public PartitionedStepBuilder failover(boolean failover) {
        policy.setFailover(failover);
        return this;
    }

    /** Sets how often in a row a partition may lose its worker, without progress, and still move. The default is 4. */
    public PartitionedStepBuilder maxTakeovers(int takeovers) {
        policy.setMaxTakeovers(takeovers);
        return this;
    }

    /**
     * Accepts a worker step that cannot be fenced, such as one without a transaction manager. A chunk of such a step
     * can commit twice. Its checkpoint is never kept in a business database.
     */
    public PartitionedStepBuilder atLeastOnce() {
        policy.setAtLeastOnce(true);
        return this;
    }

    /**
     * Makes a restart ask the partitioner again and run all of the new plan, without the earlier checkpoints. That
     * includes a restart for chosen partitions. What the earlier partitions wrote stays. A manager's failover keeps the
     * plan.
     */
    public PartitionedStepBuilder replanOnRestart() {
        policy.setReplanOnRestart(true);
        return this;
    }

    /**
     * Lets an operator redo a partition. The undo step first takes back whatever the partition has written, all of it or a
     * part. It gets the partition's context as the partitioner made it, and commits once, like any worker step.
     *
     * @param undoStep the bean name of a chunk or tasklet step on the workers
     */
    public PartitionedStepBuilder undo(String undoStep) {
        policy.undoWith(undoStep);
        return this;
    }

    /** Runs the partitions only on workers whose {@code partita.worker.pool} is this. The default is "default". */
    public PartitionedStepBuilder pool(String pool) {
        policy.setPool(pool);
        return this;
    }

    /** Sets who gets free slots first: the higher number. Steps of equal priority share them. The default is 0. */
    public PartitionedStepBuilder priority(int priority) {
        policy.setPriority(priority);
        return this;
    }

    /** Caps how many partitions of a run of this step are running at once, across all workers. */
    public PartitionedStepBuilder maxConcurrency(int partitions) {
        policy.setMaxConcurrency(partitions);
        return this;
    }

    /** Sets how partitions are dealt to workers. The default is {@link Distribution#LEAST_LOADED}. */
    public PartitionedStepBuilder distribution(Distribution distribution) {
        policy.setDistribution(distribution);
        return this;
    }

    /** Lets at most so many workers take part at a time. One that dies is replaced. */
    public PartitionedStepBuilder maxWorkers(int workers) {
        policy.setMaxWorkers(workers);
        return this;
    }

    /**
     * Lets only workers of one application version take part, so that a deployment cannot mix two builds in a run. The first
     * such step pins the run to a version, and an operator can move that pin.
     */
    public PartitionedStepBuilder pinVersion() {
        policy.setPinVersion(true);
        return this;
    }

    /**
     * Lets a run's parameters decide the settings above, from the grid size on:
     * {@code .perRun((parameters, step) -> step.retries(...))}.
     *
     * <p>The partitioner, splitter, watcher, aggregator, result, listeners, start limit and {@code allowStartIfComplete} are fixed when
     * the step is built. Setting them here has no effect, and logs a warning.
     */
    public PartitionedStepBuilder perRun(BiConsumer<JobParameters, PartitionedStepBuilder> settings) {
        perRun.add(settings);
        return this;
    }

    /** Adds a listener to this step. It runs on the manager. */
    public PartitionedStepBuilder listener(StepExecutionListener listener) {
        listeners.add(listener);
        return this;
    }

    /** Runs the step again, with a new plan, when a job that had completed it is restarted. */
    public PartitionedStepBuilder allowStartIfComplete(boolean allow) {
        this.allowStartIfComplete = allow;
        return this;
    }

    /** Limits how often a job instance may start this step. A manager's failover does not count. */
    public PartitionedStepBuilder startLimit(int limit) {
        this.startLimit = limit;
        return this;
    }

    /**
     * Returns an ordinary step, for any job.
     *
     * @throws IllegalArgumentException naming the setting that is missing or wrong
     */
    public Step build() {
        if (workerStep == null || partitioner == null) {
            throw new IllegalArgumentException(
                    "Step '%s' has no partitioner. Call partitioner(workerStep, partitioner).".formatted(name));
        }
        return steps.apply(new StepDefinition(
                name,
                workerStep,
                partitioner,
                partitionsInTransaction,
                splitter,
                policy.copy(),
                this::adjust,
                watcher,
                aggregator,
                result,
                List.copyOf(listeners),
                allowStartIfComplete,
                startLimit));
    }

    private void adjust(JobParameters parameters, PolicyDraft draft) {
        PartitionedStepBuilder forRun = new PartitionedStepBuilder(name, steps, draft);
        perRun.forEach(settings -> settings.accept(parameters, forRun));
        warnIfSet(forRun.partitioner != null, "partitioner");
        warnIfSet(forRun.splitter != null, "splitStragglers");
        warnIfSet(forRun.watcher != null, "watcher");
        warnIfSet(forRun.aggregator != null, "aggregator");
        warnIfSet(forRun.result != null, "result");
        warnIfSet(!forRun.listeners.isEmpty(), "listener");
        warnIfSet(forRun.allowStartIfComplete, "allowStartIfComplete");
        warnIfSet(forRun.startLimit != Integer.MAX_VALUE, "startLimit");
        warnIfSet(!forRun.perRun.isEmpty(), "perRun");
    }

    private void warnIfSet(boolean set, String setting) {
        if (set) {
            log.warn(
                    "Step '{}' calls {}(...) inside perRun, where it has no effect. Call it on the step's own builder.",
                    name,
                    setting);
        }
    }
}
