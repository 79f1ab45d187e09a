package dev.partita.internal.transport;

import java.util.List;
import org.springframework.util.Assert;

/**
 * Asks a worker to claim partitions of one plan. Step name and execution id are those of Spring Batch's
 * {@code StepExecutionRequest}.
 */
public record PartitionRequest(String stepName, List<Item> partitions) {

    public record Item(long id, long stepExecutionId) {}

    public PartitionRequest {
        Assert.hasText(stepName, "The request names no step");
        Assert.notEmpty(partitions, "The request names no partition");
        partitions = List.copyOf(partitions);
    }
}
