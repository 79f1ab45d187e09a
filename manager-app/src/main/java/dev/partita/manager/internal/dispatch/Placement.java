package dev.partita.manager.internal.dispatch;

import dev.partita.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Chooses which workers take part in a plan, and which of them gets each partition. */
final class Placement {

    /** @param load how many partitions the worker runs or has been assigned */
    record WorkerLoad(String node, int slots, int load) {

        double utilization() {
            return (double) load / slots;
        }
    }

    private Placement() {}

    /**
     * Returns up to {@code limit} workers: the former members that are still alive, then other live workers in order.
     */
    static List<String> members(List<String> former, List<String> live, int limit) {
        return Stream.concat(former.stream().filter(live::contains), live.stream())
                .distinct()
                .limit(limit)
                .toList();
    }

    /** Returns the worker for each partition, in the same order. */
    static List<String> assign(Distribution distribution, List<Long> partitions, List<WorkerLoad> loads) {
        return switch (distribution) {
            case ROUND_ROBIN ->
                partitions.stream()
                        .map(id -> loads.get((int) (id % loads.size())).node())
                        .toList();
            case LEAST_LOADED -> leastLoaded(partitions.size(), loads);
        };
    }

    private static List<String> leastLoaded(int count, List<WorkerLoad> loads) {
        PriorityQueue<WorkerLoad> emptiest = new PriorityQueue<>(
                Comparator.comparingDouble(WorkerLoad::utilization).thenComparing(WorkerLoad::node));
        emptiest.addAll(loads);
        List<String> chosen = new ArrayList<>(count);
        while (chosen.size() < count) {
            WorkerLoad least = emptiest.remove();
            chosen.add(least.node());
            emptiest.add(new WorkerLoad(least.node(), least.slots(), least.load() + 1));
        }
        return chosen;
    }
}
