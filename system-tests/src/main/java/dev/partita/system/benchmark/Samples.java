package dev.partita.system.benchmark;

import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Durations of the same thing, in seconds and in ascending order. */
record Samples(List<Double> seconds) {

    Samples {
        seconds = seconds.stream().sorted().toList();
    }

    /** Each call of the run returns its own duration, so that it can leave out its preparation and its checks. */
    static Samples of(int repeats, DoubleSupplier run) {
        return new Samples(DoubleStream.generate(run).limit(repeats).boxed().toList());
    }

    static Samples afterWarmUp(int warmUps, int repeats, DoubleSupplier run) {
        of(warmUps, run);
        return of(repeats, run);
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    static String format(double seconds) {
        return seconds < 1 ? "%.1f ms".formatted(seconds * 1000) : "%.2f s".formatted(seconds);
    }

    Samples and(Samples more) {
        return new Samples(
                Stream.concat(seconds.stream(), more.seconds.stream()).toList());
    }

    double median() {
        return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
    }

    double most() {
        return seconds.get(seconds.size() - 1);
    }

    double rate(long units) {
        return units / median();
    }

    @Override
    public String toString() {
        return seconds.size() == 1
                ? format(median())
                : "%s (%s to %s)".formatted(format(median()), format(seconds.get(0)), format(most()));
    }
}
