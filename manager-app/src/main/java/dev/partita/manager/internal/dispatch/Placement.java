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
    record Seat(String node, int slots, int load) {

        double fullness() {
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
    static List<String> deal(Distribution distribution, List<Long> partitions, List<Seat> seats) {
        return switch (distribution) {
            case ROUND_ROBIN ->
                partitions.stream()
                        .map(id -> seats.get((int) (id % seats.size())).node())
                        .toList();
            case LEAST_LOADED -> leastLoaded(partitions.size(), seats);
        };
    }

    private static List<String> leastLoaded(int count, List<Seat> seats) {
        PriorityQueue<Seat> emptiest =
                new PriorityQueue<>(Comparator.comparingDouble(Seat::fullness).thenComparing(Seat::node));
        emptiest.addAll(seats);
        List<String> chosen = new ArrayList<>(count);
        while (chosen.size() < count) {
            Seat seat = emptiest.remove();
            chosen.add(seat.node());
            emptiest.add(new Seat(seat.node(), seat.slots(), seat.load() + 1));
        }
        return chosen;
    }
}
