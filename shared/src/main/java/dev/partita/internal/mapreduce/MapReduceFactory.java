package dev.partita.internal.mapreduce;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.Partition;
import dev.partita.PartitionedStepBuilder;
import dev.partita.SubtaskOutcome;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.step.PartitionSerializer;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.Assert;

/**
 * Builds the manager step and the worker step of a MapReduce job. The worker step is not a bean, so workers find it
 * here.
 */
public final class MapReduceFactory {

    private static final String REDUCED = "partita.reduced";

    private final JobRepository repository;
    private final PlanTable plans;
    private final PartitionTable partitions;
    private final BatchRepository batch;
    private final PartitionSerializer serializer;
    private final Map<String, WorkerSteps> workerSteps = new ConcurrentHashMap<>();

    /** A split stores its children in the ledger, so it commits there even if the map function commits elsewhere. */
    private record WorkerSteps(MapReduce<?> job, Step split, Step map) {}

    public MapReduceFactory(
            JobRepository repository,
            PlanTable plans,
            PartitionTable partitions,
            BatchRepository batch,
            PartitionSerializer serializer) {
        this.repository = repository;
        this.plans = plans;
        this.partitions = partitions;
        this.batch = batch;
        this.serializer = serializer;
    }

    public JobRepository repository() {
        return repository;
    }

    public Set<String> workerSteps() {
        return Collections.unmodifiableSet(workerSteps.keySet());
    }

    /** Returns the step that runs the subtask with this context, or null if no definition has such a worker step. */
    public @Nullable Step workerStep(String name, ExecutionContext subtask) {
        WorkerSteps steps = workerSteps.get(name);
        if (steps == null) {
            return null;
        }
        return steps.job().isLast(new SubtaskContext(subtask).depth()) ? steps.map() : steps.split();
    }

    /** Returns 1 for any step but the worker step of a definition that has asked for more. */
    public int subtasksPerTransaction(String name) {
        WorkerSteps steps = workerSteps.get(name);
        return steps == null ? 1 : steps.job().subtasksPerTransaction();
    }

    /** Tells whether it is a subtask that has children. Redoing that would add them a second time. */
    public static boolean splits(ExecutionContext subtask) {
        return new SubtaskContext(subtask).splits();
    }

    /** Returns the step of the map function, or null if no definition has such a worker step. */
    public @Nullable Step mapStep(String name) {
        WorkerSteps steps = workerSteps.get(name);
        return steps == null ? null : steps.map();
    }

    /** @param transactions of the map function; null for the JobRepository's */
    public <R, A> Step step(
            String name,
            @Nullable PlatformTransactionManager transactions,
            PartitionedStepBuilder builder,
            MapReduce<R> job,
            A initial,
            BiFunction<A, SubtaskOutcome<R>, A> reduce) {
        Assert.isTrue(
                job.subtasksPerTransaction() == 1 || transactions == null,
                "MapReduce '%s' has a transaction manager of its own, so its subtasks cannot share a transaction"
                        .formatted(name));
        String workerStep = name + "Subtask";
        PlatformTransactionManager ofMap = requireNonNullElse(transactions, batch.transactionManager());
        Tasklet subtask = new SubtaskTasklet(job, plans, partitions, serializer);
        WorkerSteps steps = new WorkerSteps(
                job, stepOf(workerStep, subtask, batch.transactionManager()), stepOf(workerStep, subtask, ofMap));
        if (workerSteps.putIfAbsent(workerStep, steps) != null) {
            throw new IllegalArgumentException(
                    "There are two MapReduce definitions named '%s'. Build it once, as a singleton bean."
                            .formatted(name));
        }
        if (job.undo() != null) {
            Step undo = stepOf(workerStep + "Undo", undoTasklet(job), ofMap);
            workerSteps.put(undo.getName(), new WorkerSteps(job, undo, undo));
            builder.undo(undo.getName());
        }
        return builder.streamingPartitioner(workerStep, gridSize -> roots(job))
                .aggregator((whole, subtasks) -> {
                    if (whole.getStatus() == BatchStatus.COMPLETED) {
                        A value = fold(job, subtasks, initial, reduce);
                        whole.getExecutionContext().putString(REDUCED, SubtaskContext.JSON.writeValueAsString(value));
                    }
                })
                .result(whole ->
                        SubtaskContext.JSON.readTree(whole.getExecutionContext().getString(REDUCED)))
                .build();
    }

    private Step stepOf(String name, Tasklet tasklet, PlatformTransactionManager transactions) {
        return new StepBuilder(name, repository).tasklet(tasklet, transactions).build();
    }

    private static Tasklet undoTasklet(MapReduce<?> job) {
        return (contribution, chunk) -> {
            StepExecution step = contribution.getStepExecution();
            requireNonNull(job.undo())
                    .accept(
                            new SubtaskContext(step.getExecutionContext()).subtask(job),
                            step.getJobExecution().getJobParameters());
            return RepeatStatus.FINISHED;
        };
    }

    private static Stream<Partition> roots(MapReduce<?> job) {
        JobParameters parameters =
                requireNonNull(FencedStepExecution.current()).getJobExecution().getJobParameters();
        return job.levels()
                .get(0)
                .source()
                .apply(parameters, parameters)
                .map(SubtaskContext.partitions(job, 0, "", Map.of()));
    }

    private static <R, A> A fold(
            MapReduce<R> job,
            Collection<StepExecution> subtasks,
            A initial,
            BiFunction<A, SubtaskOutcome<R>, A> reduce) {
        A value = initial;
        for (StepExecution subtask : subtasks) {
            SubtaskContext context = new SubtaskContext(subtask.getExecutionContext());
            boolean failed = subtask.getStatus() == BatchStatus.FAILED;
            if (failed || job.isLast(context.depth())) {
                String name =
                        subtask.getStepName().substring(subtask.getStepName().lastIndexOf(':') + 1);
                String error = failed ? subtask.getFailureExceptions().get(0).getMessage() : null;
                value = reduce.apply(
                        value,
                        new SubtaskOutcome<>(name, context.subtask(job), failed ? null : context.result(job), error));
            }
        }
        return value;
    }
}
