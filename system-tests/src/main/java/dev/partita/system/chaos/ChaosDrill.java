package dev.partita.system.chaos;

import static org.awaitility.Awaitility.await;

import dev.partita.system.chaos.Workload.Shape;
import dev.partita.system.rehearsal.Fleet;
import dev.partita.system.rehearsal.Packaging;
import dev.partita.testkit.Broker;
import dev.partita.testkit.Database;
import dev.partita.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command. Its exit code is 0 only if every run ended exact. */
@Command(
        name = "chaos",
        mixinStandardHelpOptions = true,
        description = "Breaks a cluster at random while it works, then audits the work.")
public final class ChaosDrill implements Callable<Integer> {

    private static final List<String> NODES = List.of("manager-1", "manager-2", "worker-1", "worker-2", "worker-3");

    /** The caps leave slots free, so that a takeover is not timed with a wait for one. */
    private static final List<Shape> SHAPES = List.of(
            new Shape("chunkRehearsal", 5, 600, 20, 5),
            new Shape("taskletRehearsal", 20, 5, 300, 3),
            new Shape("taskletRehearsal", 100, 2, 10, 1),
            new Shape("chunkRehearsal", 30, 45, 15, 2));

    @Option(names = "--faults", defaultValue = "100", description = "How many faults to inject (${DEFAULT-VALUE}).")
    int faults;

    @Option(
            names = "--seed",
            defaultValue = "1",
            description = "Decides the faults and their lengths (${DEFAULT-VALUE}).")
    long seed;

    @Option(names = "--lease", defaultValue = "10", description = "partita.lease, in seconds (${DEFAULT-VALUE}).")
    int leaseSeconds;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ChaosDrill()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        try (LocalCluster services = LocalCluster.startTemporary()) {
            Report report = run(services.database(), LocalCluster.DATABASE, services.broker(), Packaging.EXEC_JARS);
            System.out.print(report);
            return report.isClean() ? 0 : 1;
        }
    }

    /** Leaves the nodes' logs in {@code target/chaos}. */
    Report run(Database database, String name, Broker broker, Packaging packaging) throws IOException {
        Duration lease = Duration.ofSeconds(leaseSeconds);
        System.out.printf(
                "%s, %s, seed %d, lease %d s%n", database.description(), broker.description(), seed, lease.toSeconds());
        Path dir = Path.of("target", "chaos").toAbsolutePath();
        FileSystemUtils.deleteRecursively(dir);
        Map<String, String> settings = new HashMap<>(LocalCluster.properties(database, name, broker));
        settings.put("partita.lease", lease.toMillis() + "ms");
        settings.put("partita.worker.concurrency", "8");
        JdbcClient jdbc = JdbcClient.create(database.dataSource(name));

        try (Fleet fleet = new Fleet(Files.createDirectories(dir), settings, packaging)) {
            NODES.forEach(node -> fleet.start(node, UnaryOperator.identity()));
            fleet.heal();
            Report report = new Report();
            Workload workload = new Workload(fleet, jdbc, SHAPES);
            FaultInjector injector = new FaultInjector(fleet, database, broker, jdbc, lease, new Random(seed), report);
            try (workload) {
                while (report.faults() < faults) {
                    injector.strike();
                }
            }
            // A node that was starting while the database was down has yet to exit.
            await().atMost(Duration.ofMinutes(3)).ignoreExceptions().untilAsserted(fleet::heal);
            workload.audit(report);
            return report;
        }
    }
}
