package dev.partita.jakarta;

import dev.partita.PartitionedStepBuilder;
import dev.partita.jakarta.internal.run.MappedPlan;
import jakarta.batch.api.partition.PartitionMapper;

/** Lets a Jakarta Batch {@link PartitionMapper} plan a step that is defined in Java. */
public final class PartitionMappers {

    private PartitionMappers() {}

    /**
     * Makes the mapper the step's partitioner: {@code partitionBy(partita.step("load"), "loadWorker", mapper).build()}.
     *
     * <p>The mapper is called on the manager, in step scope, each time that the step starts. Its plan's {@code threads}
     * caps the partitions that run at once in the cluster, and {@code partitionsOverride} makes a restart use the new
     * plan. The worker step finds each property of its partition in its execution context.
     *
     * @param workerStep the bean name of an ordinary chunk or tasklet step on the workers
     * @return the builder, for further settings
     */
    public static PartitionedStepBuilder partitionBy(
            PartitionedStepBuilder step, String workerStep, PartitionMapper mapper) {
        return MappedPlan.install(step, workerStep, () -> MappedPlan.of(mapper), () -> {});
    }
}
