package dev.partita.system.benchmark;

/** What a nightly job meets: the first run of JVMs that have just started, on an empty database. */
final class ColdScenario {
    private ColdScenario() {}

    static Table measure(Lab lab) {
        int size = NoOpScenario.size(lab.options);
        lab.stopPartita();
        Samples partita = Samples.of(lab.options.repeats, () -> {
            double seconds = lab.partita(PartitaSystem.Setup.STANDARD).noOp(size);
            lab.stopPartita();
            return seconds;
        });
        Table table = new Table(
                        "The first %,d no-op partitions of new JVMs. Stock runs once.".formatted(size),
                        "",
                        "Time",
                        "Per second")
                .row("Partita", partita, partita.rate(size));
        if (!lab.options.noRivals) {
            double stock = StockSystem.firstRun(lab, size);
            table.row("Stock Spring Batch", Samples.format(stock), size / stock)
                    .atLeast("Partita's rate / stock's", stock / partita.median(), 10);
        }
        return table;
    }
}
