package dev.partita.system.benchmark;

import dev.partita.system.benchmark.workload.SkewedPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How well each distribution policy copes with a few long partitions among many short ones. */
final class SkewScenario {

    private final Driver driver;
    private final int repeats;
    private final int[] millis;
    private final Table table;

    private SkewScenario(Lab lab) {
        driver = lab.partita().driver;
        repeats = lab.options.repeats;
        millis = SkewedPlan.millis(Math.max(SkewedPlan.LEAST_PARTITIONS, lab.options.scaled(400)));
        table = new Table(
                ("%d partitions of 50 to 150 ms, but %d in the first quarter take up to %,d ms."
                                + "%nThe ideal is the total work over the slots, or the longest partition if that is more.")
                        .formatted(millis.length, SkewedPlan.LONG_PARTITIONS, longest()),
                "Policy",
                "Time",
                "Ideal",
                "Time / ideal",
                "Partitions per worker, last run");
    }

    static Table measure(Lab lab) {
        SkewScenario scenario = new SkewScenario(lab);
        double leastLoaded = scenario.time("Least loaded", Fleet.WORKERS, Map.of("distribution", "LEAST_LOADED"));
        scenario.time("Round robin", Fleet.WORKERS, Map.of("distribution", "ROUND_ROBIN"));
        scenario.time("At most one worker", 1, Map.of("distribution", "LEAST_LOADED", "maxWorkers", 1));
        return scenario.table.atMost("Least loaded, time / ideal", leastLoaded, 1.15);
    }

    private double time(String policy, int workers, Map<String, ?> settings) {
        Map<String, Object> parameters = new HashMap<>(settings);
        parameters.put("partitions", millis.length);
        List<Double> seconds = new ArrayList<>();
        Map<String, Long> shares = Map.of();
        for (int run = 0; run < repeats; run++) {
            Driver.Timed timed = driver.complete("skew", parameters, millis.length, Driver.POLL);
            seconds.add(timed.seconds());
            shares = driver.client().partitions(timed.id(), "limit=1000").stream()
                    .collect(Collectors.groupingBy(
                            partition -> partition.path("worker").asString(), TreeMap::new, Collectors.counting()));
            Driver.expect("The number of workers that took part", workers, shares.size());
        }
        Samples times = new Samples(seconds);
        double ideal = Math.max((double) IntStream.of(millis).sum() / (workers * Fleet.SLOTS), longest()) / 1000;
        String spread = shares.values().stream().map(String::valueOf).collect(Collectors.joining(" and "));
        table.row(policy, times, Samples.format(ideal), times.median() / ideal, spread);
        return times.median() / ideal;
    }

    private int longest() {
        return IntStream.of(millis).max().orElseThrow();
    }
}
