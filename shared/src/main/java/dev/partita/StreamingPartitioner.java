package dev.partita;

import java.util.stream.Stream;

/**
 * A partitioner for plans that are too large for a {@code Map}, or whose partitions carry labels.
 *
 * <p>It is called on the manager, in step scope and outside any transaction. The plan is stored whole or not at all: if
 * the stream throws or the manager dies, it is called again. Once the plan is stored, restarts reuse it.
 */
@FunctionalInterface
public interface StreamingPartitioner {

    /**
     * Returns the partitions in the order in which they should start. Partita closes the stream.
     *
     * @param gridSize a hint of how many partitions to make
     */
    Stream<Partition> partition(int gridSize);
}
