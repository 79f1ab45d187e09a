package dev.partita.system.upgrade;

import static org.awaitility.Awaitility.await;

import dev.partita.system.rehearsal.Fleet;
import dev.partita.system.rehearsal.Packaging;
import dev.partita.testkit.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Ends and starts nodes, one at a time, each while it holds work. A node signs its rows with its name and version, such
 * as {@code worker-1-old}.
 *
 * @param fleet has the released jars as its own packaging
 */
record Rollout(Fleet fleet, JdbcClient jdbc) {

    enum Version {
        OLD,
        NEW
    }

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** A flow has the most stored state to pass on. Two commits put it into its second step. */
    private static final String WORKER_IS_EARLY_IN_A_FLOW = """
            select exists (
                select from partita_attempt attempt join partita_plan plan on plan.id = partition_id / 100000000
                where worker like :name || '-%' and outcome is null and worker_step = 'flowWorker'
                  and counts[4] between 2 and 20)
            """;

    /** A manager registers under its process id and host. */
    private static final String MANAGER_HAS_A_YOUNG_RUN = """
            select exists (
                select from partita_run run
                join partita_node node on node.id = owner
                join partita_plan plan on plan.run_id = run.id
                where node.name like :pid || '@%' and plan.state = 'OPEN' and run.started_at > now() - interval '3 s')
            """;

    void startOld(List<String> names) {
        names.forEach(name -> start(name, Version.OLD));
        fleet.heal();
        print("started " + names + " from the release");
    }

    /** Ends the node with SIGTERM, as a deployment does. */
    void replace(String name, Version version) {
        Node node = onceBusy(name);
        node.terminate();
        node.awaitExit(PATIENCE);
        start(name, version).awaitReady();
        print("replaced %s with the %s version".formatted(name, lowerCase(version)));
    }

    void killAndRestart(String name) {
        onceBusy(name).restart().awaitReady();
        print("killed and restarted " + name);
    }

    void awaitMoreRuns(int count) {
        long last = number("select max(id) from partita_run");
        patiently(count + " more runs")
                .until(() -> number("select count(*) from partita_run where ended_at is not null and id > " + last)
                        >= count);
    }

    private Node start(String name, Version version) {
        UnaryOperator<Node.Builder> signed =
                node -> node.property("partita.worker.name", name + "-" + lowerCase(version));
        return version == Version.OLD ? fleet.start(name, signed) : fleet.start(name, Packaging.EXEC_JARS, signed);
    }

    private Node onceBusy(String name) {
        Node node = fleet.node(name);
        patiently("work on " + name)
                .until(() -> jdbc.sql(name.startsWith("worker") ? WORKER_IS_EARLY_IN_A_FLOW : MANAGER_HAS_A_YOUNG_RUN)
                        .param("name", name)
                        .param("pid", node.pid())
                        .query(Boolean.class)
                        .single());
        return node;
    }

    private void print(String event) {
        long schema = number("select max(version::integer) from partita_schema_history");
        System.out.printf("%s %s; the schema has version %d%n", Instant.now(), event, schema);
    }

    private long number(String query) {
        return jdbc.sql(query).query(Long.class).single();
    }

    private static ConditionFactory patiently(String what) {
        return await(what).atMost(PATIENCE).pollInterval(Duration.ofMillis(250));
    }

    private static String lowerCase(Version version) {
        return version.name().toLowerCase(Locale.ROOT);
    }
}
