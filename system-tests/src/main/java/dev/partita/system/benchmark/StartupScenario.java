package dev.partita.system.benchmark;

import dev.partita.testkit.Node;
import dev.partita.testkit.PartitaClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** The time from starting a worker's process to its first commit, for a run that is waiting for it. */
final class StartupScenario {
    private final Lab lab;
    private final PartitaSystem partita;

    private StartupScenario(Lab lab) {
        this.lab = lab;
        this.partita = lab.partita(new PartitaSystem.Setup("startup", Fleet.HEAP, 0, Map.of()));
    }

    static Table measure(Lab lab) throws IOException {
        return new StartupScenario(lab).measure();
    }

    private Table measure() throws IOException {
        Path jar = PartitaSystem.jarOf("worker");
        Path unpacked = unpack(jar);
        Path archive = unpacked.resolveSibling("partita.jsa");
        firstCommit(unpacked, "-XX:ArchiveClassesAtExit=" + archive);

        Samples plain = time(jar);
        Samples shared = time(unpacked, "-XX:SharedArchiveFile=" + archive);
        Table table = new Table("From starting a worker to its first commit.", "", "Time")
                .row("The `-exec` jar", plain)
                .row("Unpacked, with a class-data archive, as in the image", shared);
        if (lab.options.baselineWorker != null) {
            Samples baseline = time(lab.options.baselineWorker);
            table.row("The baseline's `-exec` jar", baseline)
                    .atMost("The jar / the baseline", plain.median() / baseline.median(), 0.5)
                    .atMost("With the archive / the baseline", shared.median() / baseline.median(), 0.5);
        }
        return table;
    }

    private Samples time(Path jar, String... jvmOptions) {
        return Samples.of(lab.options.repeats, () -> firstCommit(jar, jvmOptions));
    }

    private double firstCommit(Path jar, String... jvmOptions) {
        Fleet fleet = partita.fleet;
        PartitaClient client = partita.driver.client();
        String tag = UUID.randomUUID().toString();
        long run = client.launch("drill", Map.of("tag", tag, "partitions", 1, "items", 1))
                .path("id")
                .asLong();
        fleet.await(
                () -> client.run(run).path("partitions").path("waiting").asInt(), waiting -> waiting == 1, Driver.POLL);

        long start = System.nanoTime();
        Node worker = fleet.start(
                "startup-worker",
                jar,
                Fleet.HEAP,
                node -> node.jvmOption(jvmOptions).jvmOption(lab.options.jvmOptions.toArray(String[]::new)));
        fleet.await(
                () -> fleet.count("select count(*) from drill_effect where tag = ?", tag),
                rows -> rows == 1,
                Driver.POLL);
        double seconds = Samples.secondsSince(start);

        fleet.await(() -> client.run(run), Driver::hasEnded, Driver.POLL);
        fleet.stop(worker);
        return seconds;
    }

    private Path unpack(Path jar) throws IOException {
        Path folder = lab.cluster.dir().resolve("unpacked-worker");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process extraction = new ProcessBuilder(
                        java, "-Djarmode=tools", "-jar", jar.toString(), "extract", "--destination", folder.toString())
                .inheritIO()
                .start();
        Driver.expect(
                "The exit status of the extraction",
                0,
                extraction.onExit().join().exitValue());
        return folder.resolve(jar.getFileName());
    }
}
