package dev.partita.internal.model;

/** How many partitions end in a second, lately. It follows a change of pace within a fraction of a second. */
public final class Throughput {

    private static final double MEMORY_SECONDS = 0.2;

    /** A first few ends say little about the pace, so they count as spread over at least this long. */
    private static final double LEAST_AGE_SECONDS = 0.02;

    private final long since = System.nanoTime();
    private double rate;
    private long at = since;

    public synchronized void add(long partitions) {
        rate = decayed() + (double) partitions / MEMORY_SECONDS;
        at = System.nanoTime();
    }

    /** The time before it was made does not count as idle. */
    public synchronized double perSecond() {
        double age = Math.max(LEAST_AGE_SECONDS, (double) (System.nanoTime() - since) / 1e9);
        return decayed() / -Math.expm1(-age / MEMORY_SECONDS);
    }

    private double decayed() {
        return rate * Math.exp((double) (at - System.nanoTime()) / 1e9 / MEMORY_SECONDS);
    }
}
