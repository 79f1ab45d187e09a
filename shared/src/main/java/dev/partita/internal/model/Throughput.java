package dev.partita.internal.model;

/** How many partitions end per second, as a moving average that follows a change within a fraction of a second. */
public final class Throughput {

    private static final double DECAY_SECONDS = 0.2;

    /** The first few partitions say little about the rate, so it is measured over at least this long. */
    private static final double MIN_AGE_SECONDS = 0.02;

    private final long createdAt = System.nanoTime();
    private double rate;
    private long updatedAt = createdAt;

    public synchronized void add(long partitions) {
        rate = decayed() + (double) partitions / DECAY_SECONDS;
        updatedAt = System.nanoTime();
    }

    /** Returns the rate, corrected so that the time before this object was created does not count as idle. */
    public synchronized double perSecond() {
        double age = Math.max(MIN_AGE_SECONDS, (double) (System.nanoTime() - createdAt) / 1e9);
        return decayed() / -Math.expm1(-age / DECAY_SECONDS);
    }

    private double decayed() {
        return rate * Math.exp((double) (updatedAt - System.nanoTime()) / 1e9 / DECAY_SECONDS);
    }
}
