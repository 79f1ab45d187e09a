package dev.partita.system.generated;

import java.util.List;
import java.util.SortedMap;

/** What a generated step does. A failure that is not skipped or retried happens in the first partition only. */
sealed interface Work {

    int MAX_PARTITIONS = 3;

    /** A tasklet that writes a row in each turn, is CONTINUABLE until the last, and keeps its cursor in the context. */
    record Turns(int turns, LastTurn lastTurn) implements Work {}

    /** A chunk step that writes a row for each item. It is fault-tolerant if it has to skip or retry. */
    record Chunks(Builder builder, int items, int size, SortedMap<Integer, Special> specials, boolean rejectRows)
            implements Work {

        boolean skipsInWrite() {
            return specials.containsValue(Special.SKIPPED_IN_WRITE)
                    || specials.containsValue(Special.VIOLATES_CONSTRAINT);
        }
    }

    /** A tasklet that writes a row for each of these keys of the job's context, with its value. */
    record Report(List<String> keys) implements Work {}

    /** A tasklet that ends a round of its loop. */
    record Advance(Node.Loop loop) implements Work {}

    record Partitioned(String workerBean, int partitions, boolean aggregator, StepSpec worker) implements Work {}

    /** A FlowStep. */
    record InnerFlow(List<Node> flow) implements Work {}

    /** A JobStep. */
    record ChildJob(List<Node> flow) implements Work {}

    enum LastTurn {
        FINISHES,
        FINISHES_AS_NOTED,
        FAILS
    }

    enum Builder {
        /** {@code chunk(size).transactionManager(transactions)} */
        NEW,
        /** The deprecated {@code chunk(size, transactions)} */
        OLD
    }

    /** What happens to one item, in place of a plain write. */
    enum Special {
        FILTERED,
        SKIPPED_IN_READ,
        SKIPPED_IN_PROCESS,
        SKIPPED_IN_WRITE,
        /** Skipped in write, after a statement that PostgreSQL refused, which aborts the transaction. */
        VIOLATES_CONSTRAINT,
        RETRIED_IN_PROCESS,
        RETRIED_IN_WRITE,
        FAILS_IN_WRITE
    }
}
