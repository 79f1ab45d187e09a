package dev.partita.system.benchmark;

import dev.partita.system.benchmark.workload.BenchmarkAutoConfiguration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Searching a very large plan by label. No worker serves its pool, so none of it runs. */
final class LabelsScenario {

    private static final int PAGE = 100;

    private LabelsScenario() {}

    static Table measure(Lab lab) {
        Driver driver = lab.partita(new PartitaSystem.Setup("labels", Fleet.HEAP, 0, Map.of())).driver;
        int partitions = lab.options.scaled(1_000) * 1_000;
        long start = System.nanoTime();
        long id = driver.client()
                .launch("labelled", Map.of("partitions", partitions))
                .path("id")
                .asLong();
        JsonNode run = driver.fleet()
                .await(() -> driver.client().run(id), seen -> Driver.hasEnded(seen) || total(seen) > 0, Driver.POLL);
        double planning = Samples.secondsSince(start);
        Driver.expect("The size of the plan of " + run, partitions, total(run));

        Random random = new Random(1);
        Supplier<String> account = () -> BenchmarkAutoConfiguration.account(random.nextInt(partitions));
        List<Search> searches = List.of(
                new Search("Exact, one match", 1, () -> "label=account:" + account.get()),
                new Search("Exact, a tenth of the plan matches", PAGE, () -> "label=branch:B" + random.nextInt(10)),
                new Search(
                        "Prefix, 100 matches",
                        PAGE,
                        () -> "labelPrefix=account:" + account.get().replaceFirst("..$", "")),
                new Search("Prefix, the whole plan matches", PAGE, () -> "labelPrefix=account:AC"),
                new Search("Prefix, no match", 0, () -> "labelPrefix=account:none"));

        Table table = new Table(
                "%,d partitions with two labels each, planned in %s. The first page of up to %d, with no warm-up."
                        .formatted(partitions, Samples.format(planning), PAGE),
                "Search",
                "Time");
        double slowest = 0;
        for (Search search : searches) {
            Samples times = Samples.of(
                    10 * lab.options.repeats,
                    () -> driver.timePage(
                            "/runs/%d/partitions?limit=%d&%s"
                                    .formatted(id, PAGE, search.query().get()),
                            search.items()));
            table.row(search.name(), times);
            slowest = Math.max(slowest, times.median());
        }
        return table.atMost("The slowest median, in ms", slowest * 1000, 200);
    }

    private record Search(String name, int items, Supplier<String> query) {}

    private static long total(JsonNode run) {
        return run.path("partitions").path("total").asLong();
    }
}
