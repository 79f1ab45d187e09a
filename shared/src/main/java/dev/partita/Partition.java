package dev.partita;

import java.util.Map;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * One partition of a plan, as a {@link StreamingPartitioner} yields it.
 *
 * @param name unique in its plan; the partition's StepExecution is named {@code workerStep:name}
 * @param context what the worker step finds in its {@link ExecutionContext}
 * @param labels keys and values by which operators find the partition
 */
public record Partition(String name, ExecutionContext context, Map<String, String> labels) {

    /** Keeps a copy of the labels. */
    public Partition {
        labels = Map.copyOf(labels);
    }

    /** Creates a partition without labels. */
    public Partition(String name, ExecutionContext context) {
        this(name, context, Map.of());
    }
}
