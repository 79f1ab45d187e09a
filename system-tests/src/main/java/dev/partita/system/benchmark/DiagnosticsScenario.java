package dev.partita.system.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What log capture and tracing cost. Two clusters take turns, so that both meet the same noise and warm up alike. */
final class DiagnosticsScenario {

    private static final Map<String, String> OFF =
            Map.of("partita.logs.enabled", "false", "management.tracing.sampling.probability", "0");

    private DiagnosticsScenario() {}

    static Table measure(Lab lab) {
        lab.stopPartita();
        int size = NoOpScenario.size(lab.options);
        List<Double> withTimes = new ArrayList<>();
        List<Double> withoutTimes = new ArrayList<>();
        try (PartitaSystem with = new PartitaSystem(lab, PartitaSystem.Setup.standardBut("observed", Map.of()));
                PartitaSystem without = new PartitaSystem(lab, PartitaSystem.Setup.standardBut("bare", OFF))) {
            with.resize(Fleet.WORKERS);
            without.resize(Fleet.WORKERS);
            with.warm();
            without.warm();
            for (int turn = 0; turn < 5 * lab.options.repeats; turn++) {
                withTimes.add(with.noOp(size));
                withoutTimes.add(without.noOp(size));
            }
        }
        Samples on = new Samples(withTimes);
        Samples off = new Samples(withoutTimes);
        return new Table(
                        "%,d no-op partitions, %d times on each of two clusters in turn."
                                .formatted(size, withTimes.size()),
                        "Log capture and tracing",
                        "Time",
                        "Per second")
                .row("On", on, on.rate(size))
                .row("Off", off, off.rate(size))
                .atLeast("Rate, on / off", on.rate(size) / off.rate(size), 0.9);
    }
}
