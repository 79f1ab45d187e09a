package dev.partita.system.upgrade;

import dev.partita.system.chaos.Report;
import dev.partita.system.chaos.Workload;
import dev.partita.system.chaos.Workload.Shape;
import dev.partita.system.rehearsal.Fleet;
import dev.partita.system.rehearsal.FlowRehearsalAutoConfiguration;
import dev.partita.system.upgrade.Rollout.Version;
import dev.partita.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command. Its exit code is 0 only if work passed between the versions, and every run ended exact. */
@Command(
        name = "upgrade",
        mixinStandardHelpOptions = true,
        description =
                "Replaces the released jars of a working cluster with today's, node by node, then audits the work.")
public final class UpgradeDrill implements Callable<Integer> {

    private static final List<Shape> SHAPES = List.of(
            new Shape("flowRehearsal", 4, 400, 20, 4),
            new Shape("chunkRehearsal", 4, 400, 20, 4),
            new Shape("taskletRehearsal", 30, 5, 200, 4));

    private static final String PARTITIONS_OF_BOTH_VERSIONS = """
            select count(*) from (
                select from drill_effect group by tag, partition_no
                having bool_or(worker like '%-old') and bool_or(worker like '%-new')) mixed
            """;

    /** The rows of a run's first and last step on the manager are tagged {@code tag:step}. */
    private static final String RUNS_OF_BOTH_VERSIONS = """
            select count(*) from (
                select from drill_effect where tag like '%:%' group by split_part(tag, ':', 1)
                having bool_or(worker like '%-old') and bool_or(worker like '%-new')) mixed
            """;

    @Mixin
    Release release = new Release();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new UpgradeDrill()).execute(arguments));
    }

    /** Leaves the nodes' logs in {@code target/upgrade}. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        Path dir = Path.of("target", "upgrade").toAbsolutePath();
        FileSystemUtils.deleteRecursively(dir);
        try (Release released = release;
                LocalCluster services = LocalCluster.startTemporary();
                Fleet fleet = new Fleet(Files.createDirectories(dir), settingsFor(services), released.jars())) {
            System.out.printf(
                    "%s, %s%n",
                    services.database().description(), services.broker().description());
            return run(fleet, JdbcClient.create(services.database().dataSource(LocalCluster.DATABASE))) ? 0 : 1;
        }
    }

    private static Map<String, String> settingsFor(LocalCluster services) {
        Map<String, String> settings =
                new HashMap<>(LocalCluster.properties(services.database(), LocalCluster.DATABASE, services.broker()));
        settings.put("partita.worker.concurrency", "8");
        settings.put(FlowRehearsalAutoConfiguration.SWITCH, "true");
        return settings;
    }

    private static boolean run(Fleet fleet, JdbcClient jdbc) {
        Rollout rollout = new Rollout(fleet, jdbc);
        rollout.startOld(List.of("manager-1", "manager-2", "worker-1", "worker-2"));
        Workload workload = new Workload(fleet, jdbc, SHAPES);
        try (workload) {
            // This node migrates the schema. The next two are old ones that start on the new schema.
            rollout.replace("worker-1", Version.NEW);
            rollout.replace("manager-2", Version.OLD);
            rollout.replace("worker-2", Version.OLD);
            rollout.replace("manager-1", Version.NEW);
            // Only old nodes are left to take over what these two have begun.
            rollout.killAndRestart("worker-1");
            rollout.killAndRestart("manager-1");
            rollout.replace("worker-2", Version.NEW);
            rollout.replace("manager-2", Version.NEW);
            rollout.awaitMoreRuns(SHAPES.size());
        }
        Report report = new Report();
        workload.audit(report);
        long partitions =
                jdbc.sql(PARTITIONS_OF_BOTH_VERSIONS).query(Long.class).single();
        long runs = jdbc.sql(RUNS_OF_BOTH_VERSIONS).query(Long.class).single();
        System.out.printf(
                "%n%d partitions and %d runs were begun by one version and finished by the other%n%s%n",
                partitions, runs, report.auditSummary());
        return report.isClean() && partitions > 0 && runs > 0;
    }
}
