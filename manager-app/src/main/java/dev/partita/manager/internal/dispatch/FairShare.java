package dev.partita.manager.internal.dispatch;

import java.util.List;

/** Divides slots among plans: by priority first, then equally, with what one cannot use going to the others. */
final class FairShare {

    /** @param slots how many slots the plan could use */
    record Demand(int priority, long slots) {}

    private FairShare() {}

    /**
     * Returns the slots for a plan of this priority that could use them all. It is 0 only if there are none, or plans
     * of higher priority take them all.
     */
    static int of(int slots, int priority, List<Demand> competitors) {
        long left = slots
                - competitors.stream()
                        .filter(competitor -> competitor.priority() > priority)
                        .mapToLong(Demand::slots)
                        .sum();
        if (left <= 0) {
            return 0;
        }
        long[] equals = competitors.stream()
                .filter(competitor -> competitor.priority() == priority)
                .mapToLong(Demand::slots)
                .sorted()
                .toArray();
        int plansSharing = equals.length + 1;
        for (long demand : equals) {
            if (demand > left / plansSharing) {
                break;
            }
            left -= demand;
            plansSharing--;
        }
        return (int) ((left + plansSharing - 1) / plansSharing);
    }
}
