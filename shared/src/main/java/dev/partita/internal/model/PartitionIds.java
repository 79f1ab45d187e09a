package dev.partita.internal.model;

/** A partition's id is computed from its plan's id and its number in the plan, so a plan is one range of ids. */
public final class PartitionIds {

    private static final long PER_PLAN = 100_000_000;

    private PartitionIds() {}

    public static long of(long plan, long number) {
        return plan * PER_PLAN + number;
    }

    public static long planOf(long partition) {
        return partition / PER_PLAN;
    }

    public static long lastOf(long plan) {
        return of(plan, PER_PLAN - 1);
    }
}
