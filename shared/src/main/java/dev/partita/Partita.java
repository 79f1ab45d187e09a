package dev.partita;

import dev.partita.internal.mapreduce.MapReduceFactory;
import dev.partita.internal.step.StepDefinition;
import java.util.function.Function;
import org.springframework.batch.core.step.Step;

/**
 * Builds steps whose partitions run on the workers. Inject it wherever steps are defined; the same configuration can be
 * loaded by managers and by workers.
 *
 * <pre>{@code
 * @Bean
 * Step closeLoans(Partita partita, Partitioner loanRanges) {
 *     return partita.step("closeLoans")
 *             .partitioner("closeLoansWorker", loanRanges)
 *             .gridSize(64)
 *             .retries(3)
 *             .build();
 * }
 * }</pre>
 */
public final class Partita {

    private final Function<StepDefinition, Step> steps;
    private final MapReduceFactory mapReduce;

    Partita(Function<StepDefinition, Step> steps, MapReduceFactory mapReduce) {
        this.steps = steps;
        this.mapReduce = mapReduce;
    }

    /** Starts the definition of a partitioned step with the given name. */
    public PartitionedStepBuilder step(String name) {
        return new PartitionedStepBuilder(name, steps);
    }

    /** Starts the definition of a step with the given name, which merges the files of a partitioned step into one. */
    public MergeStepBuilder merge(String name) {
        return new MergeStepBuilder(name, mapReduce.repository());
    }

    /**
     * Starts the definition of a MapReduce job with the given name.
     *
     * @param parameters the record that declares the job's parameters, as for {@link TypedParameters}
     */
    public <P extends Record> MapReduceBuilder<P> mapReduce(String name, Class<P> parameters) {
        return new MapReduceBuilder<>(name, TypedParameters.of(parameters), mapReduce, step(name));
    }
}
