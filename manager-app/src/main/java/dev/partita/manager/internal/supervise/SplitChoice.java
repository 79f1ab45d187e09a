package dev.partita.manager.internal.supervise;

import java.util.LinkedHashMap;
import java.util.Map;

/** Decides which partitions are worth splitting. A split idles its partition for about half a second. */
final class SplitChoice {

    private static final double LEAST_SECONDS_LEFT = 2;
    private static final double LEAST_SECONDS_OF_A_PART = 0.5;

    /** A partition is a straggler if it has this many times the work left that an even spread would give it. */
    private static final double IMBALANCE = 1.5;

    private SplitChoice() {}

    /**
     * Returns how many parts each partition that is to be split should get. Together they fill no more than the idle slots.
     *
     * @param secondsLeft of the running partitions that have shown their pace
     */
    static Map<Long, Integer> of(Map<Long, Double> secondsLeft, int idleSlots) {
        double total =
                secondsLeft.values().stream().mapToDouble(Double::doubleValue).sum();
        double even = Math.max(LEAST_SECONDS_OF_A_PART, total / (secondsLeft.size() + idleSlots));
        Map<Long, Integer> parts = new LinkedHashMap<>();
        int free = idleSlots;
        for (Map.Entry<Long, Double> partition : secondsLeft.entrySet().stream()
                .sorted(Map.Entry.<Long, Double>comparingByValue().reversed())
                .toList()) {
            double left = partition.getValue();
            if (free <= 0 || left < LEAST_SECONDS_LEFT || left < IMBALANCE * even) {
                break;
            }
            int count = (int) Math.min(free + 1, Math.min(left / LEAST_SECONDS_OF_A_PART, Math.ceil(left / even)));
            parts.put(partition.getKey(), count);
            free -= count - 1;
        }
        return parts;
    }
}
