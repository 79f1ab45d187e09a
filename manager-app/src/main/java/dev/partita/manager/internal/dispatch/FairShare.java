package dev.partita.manager.internal.dispatch;

import java.util.List;

/** Divides slots among plans: by priority first, then equally, with what one cannot use going to the others. */
final class FairShare {

    /** @param demand how many slots the plan could use */
    record Bid(int priority, long demand) {}

    private FairShare() {}

    /**
     * Returns the slots for a plan of this priority that could use them all. It is 0 only if there are none, or plans
     * of higher priority take them all.
     */
    static int of(int slots, int priority, List<Bid> rivals) {
        long left = slots
                - rivals.stream()
                        .filter(rival -> rival.priority() > priority)
                        .mapToLong(Bid::demand)
                        .sum();
        if (left <= 0) {
            return 0;
        }
        long[] equals = rivals.stream()
                .filter(rival -> rival.priority() == priority)
                .mapToLong(Bid::demand)
                .sorted()
                .toArray();
        int sharers = equals.length + 1;
        for (long demand : equals) {
            if (demand > left / sharers) {
                break;
            }
            left -= demand;
            sharers--;
        }
        return (int) ((left + sharers - 1) / sharers);
    }
}
