package dev.partita.jobs.drill;

import dev.partita.StragglerSplitter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * The items that one of a drill's partitions writes. After a split, those are a part of a planned partition's.
 *
 * @param next the first that has not been written
 * @param end exclusive
 */
record ItemRange(int partition, int first, int next, int end) {

    static final String PARTITION = "partition";
    static final String NEXT = "nextItem";

    private static final String FIRST = "firstItem";
    private static final String END = "endItem";

    static final StragglerSplitter SPLITTER = new StragglerSplitter() {
        @Override
        public long left(ExecutionContext checkpoint) {
            ItemRange range = in(checkpoint);
            return Drill.current().split() ? range.end - range.next : 0;
        }

        @Override
        public Optional<Split> split(ExecutionContext checkpoint, int parts) {
            ItemRange range = in(checkpoint);
            long left = (long) range.end - range.next;
            int count = (int) Math.min(parts, left / Drill.current().chunk());
            List<ExecutionContext> remainder = IntStream.range(0, count)
                    .mapToObj(part -> range.contextOf(
                            (int) (range.next + left * part / count), (int) (range.next + left * (part + 1) / count)))
                    .toList();
            return Optional.of(new Split(range.contextOf(range.first, range.next), remainder));
        }
    };

    static ItemRange in(ExecutionContext context) {
        int partition = context.getInt(PARTITION);
        int first = context.getInt(FIRST, 0);
        return new ItemRange(
                partition,
                first,
                context.getInt(NEXT, first),
                context.getInt(END, Drill.current().itemsOf(partition)));
    }

    private ExecutionContext contextOf(int from, int to) {
        return new ExecutionContext(Map.of(PARTITION, partition, FIRST, from, END, to));
    }
}
