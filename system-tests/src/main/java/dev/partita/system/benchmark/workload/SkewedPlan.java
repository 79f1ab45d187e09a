package dev.partita.system.benchmark.workload;

import java.util.Random;

/** Durations that are mostly short, with a few long ones. The same size always gives the same plan. */
public final class SkewedPlan {

    public static final int LONG_PARTITIONS = 8;
    public static final int LEAST_PARTITIONS = 4 * LONG_PARTITIONS;

    private static final long SEED = 1;

    private SkewedPlan() {}

    /** The long ones lie in the first quarter: if one came last, no policy could get near the ideal. */
    public static int[] millis(int partitions) {
        Random random = new Random(SEED);
        int[] millis = random.ints(partitions, 50, 151).toArray();
        int[] places =
                random.ints(0, partitions / 4).distinct().limit(LONG_PARTITIONS).toArray();
        for (int place : places) {
            millis[place] = random.nextInt(5 * partitions, 6 * partitions);
        }
        return millis;
    }
}
