package dev.partita.system.benchmark;

import dev.partita.testkit.PartitaClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A very large plan in which one partition fails, and its restart. It runs once, on fresh processes. */
final class MillionScenario {

    private static final Duration POLL = Duration.ofMillis(200);
    private static final int PAGE = 100;

    private MillionScenario() {}

    static Table measure(Lab lab) {
        PartitaSystem partita = lab.partita(new PartitaSystem.Setup("million", "512m", Fleet.WORKERS, Map.of()));
        PartitaClient client = partita.driver.client();
        int partitions = lab.options.scaled(1_000_000);
        Map<String, ?> parameters =
                Map.of("tag", "million", "partitions", partitions, "failPartition", partitions / 2, "failAttempts", 1);
        List<Double> polls = new ArrayList<>();

        long start = System.nanoTime();
        long id = client.launch("drill", parameters).path("id").asLong();
        JsonNode failed = partita.fleet.await(() -> timedStatus(client, id, polls), Driver::hasEnded, POLL);
        double running = Samples.secondsSince(start);
        Driver.expect("The status of " + failed, "FAILED", failed.path("status").asString());
        partita.driver.checkPartitions(id, partitions - 1);

        start = System.nanoTime();
        client.send("POST", "/runs/" + id + "/restart", null).expect(202);
        JsonNode completed = partita.fleet.await(() -> client.run(id), Driver::hasEnded, Driver.POLL);
        double restarting = Samples.secondsSince(start);
        Driver.expect(
                "The status of " + completed,
                "COMPLETED",
                completed.path("status").asString());
        partita.driver.checkPartitions(id, partitions);

        String byWorker = "/runs/%d/partitions?limit=%d&worker=".formatted(id, PAGE);
        String worker = client.workers().get(0).path("name").asString();
        Samples fullPages = Samples.of(10, () -> partita.driver.timePage(byWorker + worker, PAGE));
        Samples emptyPages = Samples.of(10, () -> partita.driver.timePage(byWorker + "absent", 0));

        return new Table(
                        "%,d no-op partitions, of which one fails once. Heaps: manager 512 MB, workers 256 MB."
                                .formatted(partitions),
                        "",
                        "Time")
                .row("Launch to FAILED (%,.0f a second)".formatted(partitions / running), Samples.format(running))
                .row("Restart to COMPLETED", Samples.format(restarting))
                .row("`GET /runs/{id}` during the run, five times a second", new Samples(polls))
                .row("A page of one worker's partitions", fullPages)
                .row("The same for a worker that ran none", emptyPages)
                .atMost("The restart, in seconds", restarting, 10)
                .atMost(
                        "The slower filter by worker, in ms",
                        Math.max(fullPages.median(), emptyPages.median()) * 1000,
                        50);
    }

    private static JsonNode timedStatus(PartitaClient client, long id, List<Double> seconds) {
        long start = System.nanoTime();
        JsonNode run = client.run(id);
        seconds.add(Samples.secondsSince(start));
        return run;
    }
}
