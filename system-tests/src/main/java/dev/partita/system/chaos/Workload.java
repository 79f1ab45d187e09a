package dev.partita.system.chaos;

import static org.awaitility.Awaitility.await;

import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Keeps three runs going on manager-1 and manager-2, and afterwards checks each. It never restarts one. */
public final class Workload implements AutoCloseable {

    /** A rehearsal job and its parameters. The runs take the shapes in turn. */
    public record Shape(String job, int partitions, int items, int itemMillis, int maxConcurrency) {}

    private final List<Shape> shapes;
    private final Fleet fleet;
    private final JdbcClient jdbc;
    private final ScheduledExecutorService launcher = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> launching;
    private int tried;

    public Workload(Fleet fleet, JdbcClient jdbc, List<Shape> shapes) {
        this.shapes = shapes;
        this.fleet = fleet;
        this.jdbc = jdbc;
        this.launching = launcher.scheduleWithFixedDelay(this::topUp, 0, 400, TimeUnit.MILLISECONDS);
    }

    private void topUp() {
        try {
            if (unfinished() < 3) {
                int number = tried++;
                Shape shape = shapes.get(number % shapes.size());
                Map<String, Object> parameters = Map.of(
                        "tag",
                        Integer.toString(number),
                        "partitions",
                        shape.partitions(),
                        "items",
                        shape.items(),
                        "itemMillis",
                        shape.itemMillis(),
                        "maxConcurrency",
                        shape.maxConcurrency());
                fleet.client("manager-" + (1 + (number / shapes.size() + number) % 2))
                        .launch(shape.job(), parameters);
            }
        } catch (RuntimeException down) {
            // A launch that got no answer may have happened. The audit goes by what is stored.
        }
    }

    private long unfinished() {
        return jdbc.sql("select count(*) from partita_run where ended_at is null and job like '%Rehearsal'")
                .query(Long.class)
                .single();
    }

    @Override
    public void close() {
        launching.cancel(false);
        launcher.shutdown();
        await().atMost(Duration.ofMinutes(2)).until(launcher::isTerminated);
    }

    public void audit(Report report) {
        try {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> unfinished() == 0);
        } catch (org.awaitility.core.ConditionTimeoutException e) {
            System.out.println("Some runs have not ended");
        }
        jdbc.sql("create index on drill_effect (tag)").update();
        jdbc.sql("""
                select distinct job_instance_id, parameter_value from batch_job_execution join batch_job_execution_params using (job_execution_id)
                where parameter_name = 'tag' order by 1
                """)
                .query((row, number) -> Map.entry(row.getLong(1), row.getString(2)))
                .list()
                .forEach(run -> audit(run.getKey(), run.getValue(), report));
    }

    private void audit(long id, String tag, Report report) {
        Shape shape = shapes.get(Integer.parseInt(tag) % shapes.size());
        long rows = (long) shape.partitions() * shape.items();
        JsonNode run = fleet.client("manager-1").run(id);
        List<Audit> audits = List.of(
                Audit.of(jdbc, tag, rows), Audit.of(jdbc, tag + ":prepare", 1), Audit.of(jdbc, tag + ":finish", 1));
        boolean right = run.path("status").asString().equals("COMPLETED")
                && run.path("result").path("items").asLong() == rows
                && run.path("result").path("aggregate").asLong() == rows
                && run.path("partitions").path("completed").asLong() == shape.partitions();
        if (!right) {
            System.out.println("Wrong: " + run);
        }
        report.audited(audits, run.path("endedAt").isNull(), right);
    }
}
