package dev.partita.system.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** How the rate grows with the workers, when partitions wait rather than compute. */
final class ScalingScenario {

    private static final int MILLIS = 50;

    private ScalingScenario() {}

    static Table measure(Lab lab) {
        PartitaSystem partita = lab.partita();
        int partitions = lab.options.scaled(3_840);
        Map<Integer, Samples> times = new TreeMap<>();
        // In this order the warm workers serve throughout.
        for (int workers : List.of(2, 4, 1)) {
            partita.resize(workers);
            partita.warm();
            int warmUps = workers == 1 ? 0 : Math.min(1, lab.options.warmUps);
            times.put(workers, Samples.afterWarmUp(warmUps, lab.options.repeats, () -> run(partita, partitions)));
        }
        double single = requireNonNull(times.get(1)).rate(partitions);
        Table table = new Table(
                "%,d partitions of %d ms, on workers of %d slots. Linear is one worker's rate times the workers."
                        .formatted(partitions, MILLIS, Fleet.SLOTS),
                "Workers",
                "Time",
                "Per second",
                "% of linear",
                "% of slot time used");
        times.forEach((workers, samples) -> {
            double rate = samples.rate(partitions);
            double ofLinear = 100 * rate / (workers * single);
            table.row(workers, samples, rate, ofLinear, 100 * rate * MILLIS / 1000 / (workers * Fleet.SLOTS));
            if (workers > 1) {
                table.atLeast("%% of linear on %d workers".formatted(workers), ofLinear, 85);
            }
        });
        return table;
    }

    private static double run(PartitaSystem partita, int partitions) {
        String tag = UUID.randomUUID().toString();
        Map<String, ?> parameters = Map.of("tag", tag, "partitions", partitions, "items", 1, "itemMillis", MILLIS);
        Driver.Timed timed = partita.driver.complete("drill", parameters, partitions, Driver.POLL);
        Driver.expect(
                "The number of rows",
                partitions,
                partita.fleet.count("select count(*) from drill_effect where tag = ?", tag));
        return timed.seconds();
    }
}
