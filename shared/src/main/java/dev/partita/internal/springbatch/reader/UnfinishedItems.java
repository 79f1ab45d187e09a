package dev.partita.internal.springbatch.reader;

import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.objects.Snapshot;
import dev.partita.internal.objects.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.support.IteratorItemReader;
import org.springframework.batch.infrastructure.item.support.ListItemReader;

/**
 * The items that a step has taken from a singleton list, iterator or queue in memory, and has not committed. Such a reader
 * cannot start over, so they are kept for the step's next execution in this process.
 */
final class UnfinishedItems {

    private record Taken(Object item, Snapshot asRead) {}

    private static final WeakIdentityMap<UnfinishedItems> OF_READER = new WeakIdentityMap<>();

    private final long run;
    private final String execution;
    private final Deque<Taken> waiting = new ArrayDeque<>();
    private final List<Taken> taken = new ArrayList<>();

    private UnfinishedItems(long run, String execution) {
        this.run = run;
        this.execution = execution;
    }

    /**
     * Returns null unless the reader is of that kind.
     *
     * @param execution the name of the step execution, which differs from partition to partition
     */
    static @Nullable UnfinishedItems of(ItemReader<?> reader, long run, String step, String execution) {
        for (Object part : Parts.outsideScopes(List.of(reader), ItemReader.class::isInstance)) {
            boolean list = part instanceof ListItemReader<?> || part instanceof IteratorItemReader<?>;
            if (list || (!(part instanceof ItemStream) && holdsIteratorOrQueue(part))) {
                UnfinishedItems items = keptFor(part, run, execution);
                if (items.execution.equals(execution)) {
                    items.begin();
                    return items;
                }
                if (list && execution.contains(":")) {
                    throw new CannotResumeException(
                            "Step '%s' is refused, because its %s is a singleton, and has already given its items to '%s'. Make the reader's bean @StepScope."
                                    .formatted(step, part.getClass().getSimpleName(), items.execution));
                }
            }
        }
        return null;
    }

    private static synchronized UnfinishedItems keptFor(Object reader, long run, String execution) {
        UnfinishedItems items = OF_READER.get(reader);
        if (items == null || items.run != run) {
            items = new UnfinishedItems(run, execution);
            OF_READER.put(reader, items);
        }
        return items;
    }

    synchronized @Nullable Object read(ItemReader<?> reader) throws Exception {
        Taken next = waiting.poll();
        Object item = next != null ? next.item() : reader.read();
        if (item != null) {
            taken.add(next != null ? next : new Taken(item, Snapshot.of(item)));
        }
        return item;
    }

    /** Learns that a transaction has committed. The items that it leaves for later stay. */
    synchronized void committed(List<?> unwritten) {
        List<Taken> left = StepReader.placesOf(
                        unwritten, taken.stream().map(Taken::item).toList())
                .stream()
                .map(taken::get)
                .toList();
        taken.clear();
        taken.addAll(left);
    }

    private synchronized void begin() {
        for (int place = taken.size() - 1; place >= 0; place--) {
            taken.get(place).asRead().restore();
            waiting.addFirst(taken.get(place));
        }
        taken.clear();
    }

    private static boolean holdsIteratorOrQueue(Object reader) {
        return Fields.valuesOf(reader).stream()
                .anyMatch(value -> value instanceof Iterator<?> || value instanceof Queue<?>);
    }
}
