package dev.partita.internal.model;

import java.util.HashMap;
import java.util.Map;

/** How many partitions are in each state. */
public record Tally(Map<PartitionState, Long> byState) {

    public static final Tally EMPTY = new Tally(Map.of());

    public long of(PartitionState state) {
        return byState.getOrDefault(state, 0L);
    }

    public long total() {
        return byState.values().stream().mapToLong(Long::longValue).sum();
    }

    public long notStarted() {
        return of(PartitionState.WAITING) + of(PartitionState.RETURNED) + of(PartitionState.QUEUED);
    }

    public long inFlight() {
        return of(PartitionState.QUEUED) + of(PartitionState.RUNNING);
    }

    public long unfinished() {
        return notStarted() + of(PartitionState.RUNNING);
    }

    public Tally plus(Tally other) {
        Map<PartitionState, Long> sum = new HashMap<>(byState);
        other.byState.forEach((state, count) -> sum.merge(state, count, Long::sum));
        return new Tally(sum);
    }
}
