package dev.partita.system.benchmark;

import dev.partita.system.benchmark.workload.SlowItems;
import java.util.Map;
import java.util.Optional;

/** What splitting saves when one partition holds most of the work. */
final class StragglerScenario {

    private static final int ITEMS = 8_000;

    private StragglerScenario() {}

    static Table measure(Lab lab) {
        Optional<Samples> stock = lab.stock().straggler();
        Samples partita = time(lab.partita().driver);
        int items = lab.options.scaled(ITEMS);
        int slots = Fleet.WORKERS * Fleet.SLOTS;
        double ideal = items * SlowItems.MILLIS_PER_ITEM / 1000.0 / slots;
        Table table = new Table(
                        "%,d items of %d ms, in chunks of %d, on %d slots. One of %d partitions has 80%% of them.%nThe ideal is the total wait over the slots."
                                .formatted(
                                        items, SlowItems.MILLIS_PER_ITEM, SlowItems.CHUNK, slots, SlowItems.PARTITIONS),
                        "",
                        "Time",
                        "Time / ideal")
                .row("Partita", partita, partita.median() / ideal)
                .atMost("Partita's time / ideal", partita.median() / ideal, 1.3);
        stock.ifPresent(times -> table.row("Stock Spring Batch", times, times.median() / ideal)
                .atLeast("Stock's time / Partita's", times.median() / partita.median(), 8));
        return table;
    }

    static Samples time(Driver driver) {
        Fleet fleet = driver.fleet();
        int items = fleet.lab.options.scaled(ITEMS);
        fleet.execute("create table slow_item (id int primary key)");
        return Samples.afterWarmUp(0, fleet.lab.options.repeats, () -> {
            fleet.execute("truncate slow_item");
            double seconds = driver.complete("straggler", Map.of("items", items), Driver.POLL)
                    .seconds();
            Driver.expect("The number of rows", items, fleet.count("select count(*) from slow_item"));
            return seconds;
        });
    }
}
