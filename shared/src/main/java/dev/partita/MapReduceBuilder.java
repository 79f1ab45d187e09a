package dev.partita;

import dev.partita.internal.mapreduce.MapReduce;
import dev.partita.internal.mapreduce.MapReduce.Level;
import dev.partita.internal.mapreduce.MapReduceFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.step.Step;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.Assert;
import org.springframework.util.function.ThrowingBiFunction;
import org.springframework.util.function.ThrowingFunction;

/**
 * Defines a job as objects to split, a function to map each, and a function to reduce the results. Every object becomes
 * a partition, so retries, failover, placement and reruns apply as to any other.
 *
 * <p>Objects and results are stored as JSON, and read back only as the classes declared here. The job's bean must be in
 * the workers too, since that is where the functions run.
 *
 * @param <P> the job's parameter record
 */
public final class MapReduceBuilder<P extends Record> {

    private final String name;
    private final TypedParameters<P> parameters;
    private final MapReduceFactory factory;
    private final PartitionedStepBuilder step;
    private final List<Level> levels = new ArrayList<>();

    private @Nullable PlatformTransactionManager transactions;
    private int subtasksPerTransaction = 1;

    MapReduceBuilder(
            String name, TypedParameters<P> parameters, MapReduceFactory factory, PartitionedStepBuilder step) {
        this.name = name;
        this.parameters = parameters;
        this.factory = factory;
        this.step = step;
    }

    /**
     * Sets the transaction manager of the map function, if that writes to another database than the JobRepository's. Its
     * writes there and its result then commit together, once.
     */
    public MapReduceBuilder<P> transactionManager(PlatformTransactionManager transactions) {
        this.transactions = transactions;
        return this;
    }

    /**
     * Lets up to so many short subtasks commit together, from 1 to 1,000. Each stays a partition of its own. If one of them
     * fails or keeps the others waiting for 5 seconds, all roll back and run again, each in its own transaction.
     *
     * <p>A transaction is shared for up to 100 ms, and only while the worker finishes more than 20 partitions a second.
     * Its subtasks see each other's writes, locks and {@code SET LOCAL}. A retry, a subtask with an output file and a step
     * without failover never share one.
     */
    public MapReduceBuilder<P> subtasksPerTransaction(int most) {
        Assert.isTrue(
                most >= 1 && most <= 1_000,
                "subtasksPerTransaction is %d, but must be from 1 to 1,000".formatted(most));
        this.subtasksPerTransaction = most;
        return this;
    }

    /** Sets the first split, which runs on the manager. Its stream is read once, in flat memory, and then closed. */
    public <T> Splitting<T> split(Class<T> type, ThrowingFunction<P, Stream<? extends T>> split) {
        return addLevel(type, (parent, job) -> split.apply(parameters.read(job)));
    }

    private <T> Splitting<T> addLevel(Class<T> type, BiFunction<Object, JobParameters, Stream<?>> source) {
        Level level = new Level(type, source, new LinkedHashMap<>());
        levels.add(level);
        return new Splitting<>(type, level);
    }

    private Subtask<P> subtask(JobParameters job) {
        return new Subtask<>(parameters.read(job), PartitionAttempt.current());
    }

    /**
     * The objects of one level.
     *
     * @param <T> their class
     */
    public final class Splitting<T> {

        private final Class<T> type;
        private final Level level;

        private @Nullable BiConsumer<Object, JobParameters> undo;

        private Splitting(Class<T> type, Level level) {
            this.type = type;
            this.level = level;
        }

        /** Labels each object, and all that are split from it. A null value gives no label. */
        public Splitting<T> label(String key, Function<? super T, ? extends @Nullable Object> value) {
            level.labels().put(key, object -> value.apply(type.cast(object)));
            return this;
        }

        /** Splits each object further, on a worker. Its children appear all at once, and only once. */
        public <C> Splitting<C> split(
                Class<C> childType, ThrowingBiFunction<? super T, Subtask<P>, Stream<? extends C>> split) {
            Assert.state(undo == null, "Only the last level can have an undo");
            return addLevel(childType, (parent, job) -> split.apply(type.cast(parent), subtask(job)));
        }

        /**
         * Lets an operator redo an object's subtask. The function takes back whatever the map function has written for that
         * object, if anything, and commits once in the same way. Call this on the last level.
         */
        public Splitting<T> undo(BiConsumer<? super T, Subtask<P>> undo) {
            this.undo = (object, job) -> undo.accept(type.cast(object), subtask(job));
            return this;
        }

        /**
         * Sets what is done with each object. The function runs in a transaction on the JobRepository's DataSource, or
         * in one of the {@linkplain #transactionManager given manager}: its writes there and its result commit together,
         * once.
         */
        public <R> Mapping<R> map(
                Class<R> resultType, ThrowingBiFunction<? super T, Subtask<P>, ? extends @Nullable R> map) {
            return new Mapping<>(new MapReduce<>(
                    List.copyOf(levels),
                    resultType,
                    (object, job) -> map.apply(type.cast(object), subtask(job)),
                    undo,
                    subtasksPerTransaction));
        }
    }

    /**
     * The results of the map function.
     *
     * @param <R> their class
     */
    public final class Mapping<R> {

        private final MapReduce<R> functions;

        private Mapping(MapReduce<R> functions) {
            this.functions = functions;
        }

        /**
         * Folds the results, other than null, into the run's {@code result}. It runs on the manager once all subtasks
         * have ended, and sees each result once, in the order in which the subtasks were stored.
         *
         * @param initial is shared by all runs, so {@code reduce} must not change it
         */
        public <A> Reducing reduce(A initial, BiFunction<A, ? super R, A> reduce) {
            return reduceWithFailures(
                    initial, (sum, outcome) -> outcome.result() == null ? sum : reduce.apply(sum, outcome.result()));
        }

        /** Like {@link #reduce}, but also sees the subtasks that failed within the step's failure budget. */
        public <A> Reducing reduceWithFailures(A initial, BiFunction<A, SubtaskOutcome<R>, A> reduce) {
            return new Reducing(() -> factory.step(name, transactions, step, functions, initial, reduce));
        }
    }

    /** A complete definition. */
    public final class Reducing {

        private final Supplier<Step> built;

        private Reducing(Supplier<Step> built) {
            this.built = built;
        }

        /** Sets retries, limits, placement or listeners: {@code .configure(step -> step.retries(3))}. */
        public Reducing configure(Consumer<PartitionedStepBuilder> settings) {
            settings.accept(step);
            return this;
        }

        /** Returns an ordinary job of one step, which checks its parameters at launch. */
        public Job build() {
            return new JobBuilder(name, factory.repository())
                    .validator(parameters)
                    .start(buildStep())
                    .build();
        }

        /** Returns an ordinary step, for a job of several. */
        public Step buildStep() {
            return built.get();
        }
    }
}
