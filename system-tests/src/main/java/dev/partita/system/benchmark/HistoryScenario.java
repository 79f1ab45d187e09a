package dev.partita.system.benchmark;

/** The same work on an empty repository, and on one with a long history. */
final class HistoryScenario {

    private static final int PAGE = 50;

    private record Figures(Samples job, Samples smallJob, Samples runList) {}

    private HistoryScenario() {}

    static Table measure(Lab lab) {
        PartitaSystem partita = lab.partita();
        History history = new History(partita);
        int size = NoOpScenario.size(lab.options);
        int old = Math.max(PAGE, lab.options.scaled(100_000));

        Samples onEmpty = Samples.of(lab.options.repeats, () -> {
            history.clear();
            return partita.noOp(size);
        });
        history.replaceWith(PAGE);
        Figures empty = figures(partita, onEmpty);

        lab.progress("writing the history");
        history.replaceWith(old);
        Figures full = figures(partita, Samples.of(lab.options.repeats, () -> partita.noOp(size)));

        Table table = new Table(
                "For the small job and the run list, the empty repository starts with one page of runs.",
                "",
                "Empty",
                "%,d old job executions".formatted(old));
        compare(table, "%,d no-op partitions".formatted(size), empty.job(), full.job());
        compare(table, "A small job", empty.smallJob(), full.smallJob());
        compare(table, "`GET /runs?limit=%d`".formatted(PAGE), empty.runList(), full.runList());
        return table;
    }

    private static Figures figures(PartitaSystem partita, Samples job) {
        Options options = partita.fleet.lab.options;
        // After the small jobs, so that on both sides the page shows runs of the same kind.
        Samples smallJob = SmallScenario.time(partita.driver, "drill");
        Samples runList = Samples.afterWarmUp(
                20 * options.warmUps, 10 * options.repeats, () -> partita.driver.timePage("/runs?limit=" + PAGE, PAGE));
        return new Figures(job, smallJob, runList);
    }

    private static void compare(Table table, String what, Samples empty, Samples full) {
        table.row(what, empty, full)
                .atMost(what + ": time with history / without", full.median() / empty.median(), 1.2);
    }
}
