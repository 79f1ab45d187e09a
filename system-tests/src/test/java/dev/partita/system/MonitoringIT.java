package dev.partita.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.internal.ledger.AttemptTable;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.NodeId;
import dev.partita.internal.ledger.NodeTable;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import dev.partita.worker.internal.execute.Slots;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** What an operator can see of a cluster: log lines, thread dumps, traces, meters, and who did what. */
class MonitoringIT {

    private static final Logger log = LoggerFactory.getLogger("talk");
    private static final Queue<SpanData> spans = new ConcurrentLinkedQueue<>();
    private static final Semaphore turns = new Semaphore(0);
    private static InProcessCluster cluster;
    private static ConfigurableApplicationContext worker;

    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster(JobParts.class, Jobs.class)
                .with("logging.level.talk", "INFO")
                .with("logging.level.org.springframework.batch.core.step", "INFO")
                .with("partita.logs.max-lines", "20")
                .with("partita.tracing.max-partitions", "3");
        cluster.startManager();
        worker = cluster.startWorker("worker");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aPartitionsLinesCanBeReadWhileItRunsAndAfterItsWorkerIsGone() {
        ConfigurableApplicationContext leaving = cluster.startWorker("leaving", "partita.worker.pool=talkers");
        TestRun run = cluster.launch("talking", tag);
        run.awaitCount("running", 1);
        await().until(() -> messages(run, "p0").size() == 15);
        assertThat(messages(run, "p0")).startsWith("<b>1</b>\uFFFD").endsWith("<b>15</b>\uFFFD");

        turns.release();
        run.fails();
        leaving.close();

        List<String> lines = messages(run, "p0");
        assertThat(lines).hasSize(21);
        assertThat(lines.subList(3, 6))
                .containsExactly("<b>4</b>\uFFFD", "21 lines were dropped here", "<b>26</b>\uFFFD");
        assertThat(lines.get(20))
                .contains("Root cause: java.io.IOException: the ledger is torn")
                .hasSizeLessThanOrEqualTo(8_000);
    }

    @Test
    void partitionsThatLogNothingStoreNothing() {
        TestRun tasklets = cluster.launch("drill", tag, "partitions", 3);
        TestRun chunks = cluster.launch("drill", tag + "-chunks", "partitions", 3, "items", 20);
        tasklets.completes();
        chunks.completes();
        TestRun later = cluster.launch("drill", tag + "-later", "partitions", 1, "failPartition", 0);
        later.fails();
        await().until(() -> !messages(later, later.partitions().get(0)).isEmpty());

        Stream.of(tasklets, chunks)
                .forEach(run -> assertThat(run.partitions())
                        .hasSize(3)
                        .allSatisfy(partition ->
                                assertThat(messages(run, partition)).isEmpty()));
    }

    @Test
    void aThreadDumpStartsWithThePartitionsOwnThread() {
        Gates.Gate gate = cluster.gates().arm(tag, "read-0-5", Gates.Action.HOLD);
        TestRun run = cluster.launch("chunkRehearsal", tag, "partitions", 1, "items", 10);
        gate.awaitArrival();
        long id = run.partition("p0").path("id").asLong();
        String path = "/partitions/%d/thread-dump".formatted(id);

        String dump = run.post(path).expect(200).path("text").asString();
        gate.open();
        run.completes();

        assertThat(dump).startsWith("Worker 'worker'").contains("partita-heartbeat");
        assertThat(dump.split("\n\n", 3)[1])
                .contains("(partition %d)".formatted(id), "Gates.pass", "AbstractStep.execute");
        assertThat(run.post(path).expect(409).path("detail").asString()).contains("is COMPLETED");
        assertThat(cluster.jdbc().sql("select id from partita_dump").query().listOfRows())
                .isEmpty();
    }

    @Test
    void oneTraceHoldsTheLaunchTheFirstPartitionsAndEveryFailure() {
        TestRun run = cluster.launch("drill", tag, "partitions", 10, "failPartition", 8);
        run.fails();
        await().until(() -> spansOf(run, "run drill").size() == 1);

        SpanData launch = spansOf(run, "launch drill").get(0);
        assertThat(spansOf(run, "partition "))
                .hasSize(4)
                .allMatch(span -> span.getParentSpanId().equals(launch.getSpanId()))
                .filteredOn(span -> span.getStatus().getStatusCode() == StatusCode.ERROR)
                .hasSize(1);
    }

    @Test
    void aTraceGoesOnThroughAnAdoptionAndWithoutTheBroker() {
        try (InProcessCluster polling =
                new InProcessCluster(JobParts.class, Jobs.class).with("partita.transport", "database")) {
            ConfigurableApplicationContext first = polling.startManager();
            TestRun launched = polling.launch("drill", tag, "partitions", 2);
            launched.awaitCount("waiting", 2);
            first.close();
            polling.startManager("management.tracing.sampling.probability=0", "partita.worker.enabled=true");
            TestRun adopted = launched.through(polling.api());
            TestRun unsampled = polling.launch("drill", tag + "-unsampled", "partitions", 2);
            adopted.completes();
            unsampled.completes();

            await().until(() -> spansOf(adopted, "run drill").size() == 2);
            assertThat(spansOf(adopted, "partition ")).hasSize(2);
            assertThat(unsampled.view().path("traceId").isNull()).isTrue();
        }
    }

    @Test
    void metersAndTheEndpointShowWhatWaitsAndWhatHasEnded() {
        TestRun waiting = cluster.launch("unstaffed", tag);
        cluster.launch("drill", tag, "partitions", 2).completes();

        await().untilAsserted(() -> assertThat(actuator("prometheus"))
                .contains("partita_partitions_waiting{pool=\"nobody\"} 7.0", "partita_slots{pool=\"default\"} 4.0")
                .containsPattern("partita_queue_messages\\{queue=\".*requests.default\"}")
                .containsPattern("partita_runs_seconds_count\\{batch_job=\"drill\",status=\"COMPLETED\"} [1-9]"));
        assertThat(worker.getBean(PrometheusMeterRegistry.class).scrape())
                .containsPattern("partita_attempts_seconds_count\\{outcome=\"COMPLETED\",step=\"drill\\w*\"} [1-9]")
                .contains("partita_worker_slots 4.0")
                .doesNotContain("spring_batch_step");
        assertThat(actuator("partita")).contains("\"name\":\"worker\"", "\"job\":\"unstaffed\"", "\"WAITING\":7");
        assertThat(actuator("health")).contains("\"partitaManager\"", "\"runs\":");

        waiting.post("/pause").expect(202);
        await().untilAsserted(() ->
                assertThat(actuator("prometheus")).contains("partita_partitions_waiting{pool=\"nobody\"} 0.0"));
        waiting.post("/stop").expect(202);
        waiting.awaitEnd("STOPPED");
    }

    @Test
    void aPartitionThatIsTakenFromALostWorkerIsCounted() {
        FunctionCounter takeovers = cluster.manager()
                .getBean(MeterRegistry.class)
                .get("partita.takeovers")
                .functionCounter();
        double before = takeovers.count();
        Ledger ledger = cluster.manager().getBean(Ledger.class);
        AttemptTable.Claimant ghost =
                new AttemptTable.Claimant(NodeId.random(), "ghost", "ghosts", () -> List.of("talk"));
        TestRun run = cluster.launch("haunted", tag);

        await().until(() -> {
            ledger.nodes()
                    .renew(
                            ghost.node(),
                            ghost.name(),
                            Duration.ofSeconds(1),
                            false,
                            new NodeTable.WorkerReport(
                                    ghost.pool(), ghost.steps().get(), 1, 0, false));
            return !ledger.attempts().claimDue(ghost, UUID.randomUUID(), 1).isEmpty();
        });

        await().until(() -> takeovers.count() == before + 1);
        assertThat(run.outcomes("p0")).containsExactly("LOST");
    }

    @Test
    void anAttemptThatLosesItsPartitionIsCountedAsAbandoned() {
        Gates.Gate gate = cluster.gates().arm(tag, "read-0-5", Gates.Action.HOLD);
        TestRun run = cluster.launch("chunkRehearsal", tag, "partitions", 1, "items", 10);
        gate.awaitArrival();

        cluster.jdbc()
                .sql("update partita_partition set node_id = 'dead' where id = ?")
                .param(run.partition("p0").path("id").asLong())
                .update();
        await().until(() -> worker.getBean(Slots.class).running().stream()
                .noneMatch(attempt -> attempt.claim().key().number() == 1));
        gate.open();
        run.completesExactly(1, 10);

        await().untilAsserted(() -> assertThat(
                        worker.getBean(PrometheusMeterRegistry.class).scrape())
                .contains("partita_attempts_seconds_count{outcome=\"ABANDONED\",step=\"chunkWorker\"} 1"));
    }

    @Test
    void grantedChangesAreRecordedAndRefusedOnesAreNot() {
        TestRun run = cluster.launch("unstaffed", tag);
        run.post("/restart").expect(409);
        run.post("/stop").expect(202);
        run.awaitEnd("STOPPED");

        await().untilAsserted(() -> assertThat(cluster.api()
                        .get("/audit")
                        .expect(200)
                        .path("items")
                        .valueStream()
                        .map(entry -> entry.path("user").asString() + " "
                                + entry.path("action").asString())
                        .filter(entry -> entry.matches(".*/runs/" + run.id() + "\\b.*")))
                .containsExactlyInAnyOrder(
                        "user POST /partita/api/v1/runs/%d/stop".formatted(run.id()),
                        "user POST /partita/api/v1/jobs/unstaffed/runs -> /partita/api/v1/runs/" + run.id()));
    }

    private static List<String> messages(TestRun run, String partition) {
        return messages(run, run.partition(partition));
    }

    /** Reads in pages of five, so that one of them ends with the notice of dropped lines. */
    private static List<String> messages(TestRun run, JsonNode partition) {
        List<String> messages = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = run.api()
                    .get("/runs/%d/partitions/%d/logs?limit=5&cursor=%s"
                            .formatted(run.id(), partition.path("id").asLong(), cursor))
                    .expect(200);
            page.path("items").forEach(line -> messages.add(line.path("message").asString()));
            cursor = page.hasNonNull("next") ? page.path("next").asString() : null;
        }
        return messages;
    }

    private static List<SpanData> spansOf(TestRun run, String name) {
        String trace = run.view().path("traceId").asString();
        return spans.stream()
                .filter(span ->
                        span.getTraceId().equals(trace) && span.getName().startsWith(name))
                .toList();
    }

    private static String actuator(String endpoint) {
        return RestClient.create()
                .get()
                .uri(cluster.uri() + "/actuator/" + endpoint)
                .headers(headers -> headers.setBasicAuth("user", "secret"))
                .retrieve()
                .body(String.class);
    }

    static class Jobs {

        @Bean
        Step talk(JobParts parts) {
            return parts.tasklet("talk", () -> {
                IntStream.rangeClosed(1, 15).forEach(n -> log.info("<b>{}</b>\0", n));
                turns.acquireUninterruptibly();
                IntStream.rangeClosed(16, 40).forEach(n -> log.info("<b>{}</b>\0", n));
                throw new IllegalStateException("x".repeat(9_000), new IOException("the ledger is torn"));
            });
        }

        @Bean
        Job talking(JobParts parts) {
            return parts.job("talking", parts.over("talk", 1).pool("talkers").build());
        }

        @Bean
        Job unstaffed(JobParts parts) {
            return parts.job("unstaffed", parts.over("talk", 7).pool("nobody").build());
        }

        @Bean
        Job haunted(JobParts parts) {
            return parts.job("haunted", parts.over("talk", 1).pool("ghosts").build());
        }

        @Bean
        SpanProcessor collector() {
            return new SpanProcessor() {
                @Override
                public void onStart(Context parent, ReadWriteSpan span) {}

                @Override
                public boolean isStartRequired() {
                    return false;
                }

                @Override
                public void onEnd(ReadableSpan span) {
                    spans.add(span.toSpanData());
                }

                @Override
                public boolean isEndRequired() {
                    return true;
                }
            };
        }
    }
}
