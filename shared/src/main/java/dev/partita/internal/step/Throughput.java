package dev.partita.internal.step;

/** How many partitions end in a second, lately. It follows a change of pace within a fraction of a second. */
public final class Throughput {

    private static final double MEMORY_SECONDS = 0.2;

    private double rate;
    private long at = System.nanoTime();

    public synchronized void add(long partitions) {
        rate = perSecond() + (double) partitions / MEMORY_SECONDS;
        at = System.nanoTime();
    }

    public synchronized double perSecond() {
        return rate * Math.exp((double) (at - System.nanoTime()) / 1e9 / MEMORY_SECONDS);
    }
}
