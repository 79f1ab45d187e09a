package dev.partita.system.benchmark;

/** The same work on an empty repository, and on one with a long history. */
final class HistoryScenario {

    private static final int PAGE = 50;

    private record Figures(Samples job, Samples smallJob, Samples runList) {

        Figures and(Figures more) {
            return new Figures(job.and(more.job), smallJob.and(more.smallJob), runList.and(more.runList));
        }
    }

    private HistoryScenario() {}

    static Table measure(Lab lab) {
        PartitaSystem partita = lab.partita();
        History history = new History(partita);
        int size = NoOpScenario.size(lab.options);
        int old = Math.max(PAGE, lab.options.scaled(100_000));

        // Before and after, or the nodes' warming up would hide what the history costs.
        Figures before = onEmpty(history, size);
        lab.progress("writing the history");
        history.replaceWith(old);
        Figures full = figures(partita, Samples.of(4 * lab.options.repeats, () -> partita.noOp(size)));
        Figures empty = before.and(onEmpty(history, size));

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

    private static Figures onEmpty(History history, int size) {
        PartitaSystem partita = history.partita();
        Samples job = Samples.of(2 * partita.fleet.lab.options.repeats, () -> {
            history.clear();
            return partita.noOp(size);
        });
        history.replaceWith(PAGE);
        return figures(partita, job);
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
