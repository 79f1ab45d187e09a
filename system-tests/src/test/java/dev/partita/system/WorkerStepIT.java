package dev.partita.system;

import static dev.partita.system.support.JobParts.failOnce;
import static dev.partita.system.support.JobParts.firstTime;
import static dev.partita.system.support.JobParts.number;
import static dev.partita.system.support.JobParts.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.partita.PartitionAttempt;
import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.retry.RetryPolicy;
import tools.jackson.databind.JsonNode;

/** What a user's worker step can rely on, and what Spring Batch alone would get wrong. */
class WorkerStepIT {

    private static InProcessCluster cluster;
    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        cluster = InProcessCluster.of(JobParts.class, ContextJobs.class, FailingJobs.class);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aWriterThatFailsInTheMiddleOfAChunkLosesAndDoublesNothing() {
        cluster.gates().arm(tag, "written-0-35", Gates.Action.THROW_ONCE);
        TestRun run = cluster.launch("chunkRehearsal", tag, "partitions", 1, "items", 100);
        assertThat(run.fails()).contains("Broken at written-0-35");
        assertThat(run.rows()).isEqualTo(30);

        run.restart().completesExactly(1, 100);
        assertThat(run.attempts("p0"))
                .extracting(attempt -> attempt.path("counts").path("written").asInt())
                .containsExactly(30, 70);
        assertThat(run.partition("p0").path("readCount").asInt()).isEqualTo(100);
    }

    @Test
    void aCursorThatWasRolledBackIsNotStored() {
        TestRun run = cluster.launch("drill", tag, "partitions", 2, "items", 50, "failPartition", 1, "failAttempts", 2);
        run.fails();
        run.restart().fails();

        assertThat(run.restart().completes().path("items").asInt()).isEqualTo(100);
        assertThat(run.audit(100)).isEqualTo(Audit.exact(100));
    }

    @Test
    void valuesKeepTheirTypesOnTheWayToTheWorkerAndThroughARestart() {
        TestRun run = cluster.launch("typed", tag);
        assertThat(run.fails()).contains("after the check broke");
        run.restart().completes();
    }

    @Test
    void scopedBeansSeeTheJobsParametersAndContextAndAreDestroyed() {
        cluster.launch("scoped", tag, "greeting", "hello").completes();

        assertThat(ContextJobs.seen).containsExactlyInAnyOrder("hello world 0", "hello world 1", "hello world 2");
        await().until(() -> ContextJobs.liveJobBeans.get() == 0);
    }

    @Test
    void theIdempotencyKeyIsTheSameForEveryAttemptAndDiffersBetweenPartitions() {
        cluster.launch("keyed", tag).completes();
        assertThat(ContextJobs.attemptsByKey.values()).containsExactly(List.of(1, 2), List.of(1, 2));
    }

    @Test
    void aHugeMessageWithANulIsStoredAndItsRootCauseShown() {
        TestRun run = cluster.launch("verbose", tag);
        assertThat(run.fails()).contains("'p0'", "worker-", "Überweisung\uFFFD失敗");

        JsonNode partition = run.partition("p0");
        assertThat(partition.path("status").asString()).isEqualTo("FAILED");
        assertThat(partition.path("worker").asString()).startsWith("worker-");
        assertThat(partition.path("error").asString())
                .startsWith("java.io.IOException: Überweisung")
                .contains("outermost");
        assertThat(run.stepStatuses()).containsExactly("FAILED");
    }

    @Test
    void aStepWithoutARealTransactionManagerIsRefusedAtStartUp() {
        try (InProcessCluster other = new InProcessCluster(JobParts.class, FailingJobs.class)
                .with("partita.steps.looses.at-least-once", "false")) {
            assertThatThrownBy(() -> other.startWorker("worker"))
                    .hasMessageContainingAll("'loose' is refused", "ResourcelessTransactionManager", "atLeastOnce()");
        }
    }

    @Test
    void suchAStepInAScopeIsRefusedBeforeItWrites() {
        TestRun run = cluster.launch("unfenced", tag);
        assertThat(run.fails()).contains("ResourcelessTransactionManager", "atLeastOnce()");
        assertThat(run.rows()).isZero();
    }

    @Test
    void suchAStepRunsIfItDeclaresAtLeastOnce() {
        TestRun run = cluster.launch("declared", tag);
        run.completes();
        assertThat(run.audit(2)).isEqualTo(Audit.exact(2));
    }

    @Test
    void aListenerThatThrowsAfterTheStepFailsThePartitionAndTheTaskletDoesNotRunAgain() {
        cluster.gates().arm(tag, "committed-1", Gates.Action.THROW_ONCE);
        TestRun run = cluster.launch("taskletRehearsal", tag, "partitions", 2, "items", 3);
        assertThat(run.fails()).contains("'p1'", "Broken at committed-1");
        assertThat(run.rows()).isEqualTo(6);

        run.restart().completesExactly(2, 3);
    }

    @Test
    void aTaskletThatWroteNothingDoesNotRunAgainEitherAndKeepsItsCounts() {
        TestRun run = cluster.launch("calling", tag);
        assertThat(run.fails()).contains("3 of 3", "the listener");
        assertThat(run.partitions())
                .extracting(partition -> partition.path("writeCount").asInt())
                .containsExactly(7, 7, 7);

        assertThat(run.restart().completes().path("written").asInt()).isEqualTo(21);
        assertThat(FailingJobs.calls).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aWriterThatFailsToCloseFailsThePartition() {
        TestRun run = cluster.launch("unclosable", tag);
        assertThat(run.fails()).contains("close broke");
        assertThat(run.count("failed")).isEqualTo(1);
    }

    @Test
    void aRetryInsideTheStepDoesNotDoubleWhatTheWriterHadWritten() {
        TestRun run = cluster.launch("tolerant", tag);
        run.completes();
        assertThat(run.audit(10)).isEqualTo(Audit.exact(10));
        assertThat(run.attemptCounts()).containsExactly(1);
    }

    @Test
    void aTaskletThatGivesUpWhenToldToStopIsRolledBackAndRunsAgain() {
        TestRun run = cluster.launch("stoppable", tag);
        await().until(() -> FailingJobs.waiting.get());
        run.post("/stop").expect(202);
        run.awaitEnd("STOPPED");
        assertThat(run.rows()).isZero();

        run.restart().completes();
        assertThat(run.audit(2)).isEqualTo(Audit.exact(2));
    }

    @Test
    void theExitCodesOfPartitionsReachTheManagerStep() {
        TestRun run = cluster.launch("coded", tag);
        assertThat(run.completes().path("exit").asString()).isEqualTo("COMPLETED WITH WARNINGS");
    }

    static class ContextJobs {

        static final Map<String, Object> VALUES = Map.of(
                "small",
                7L,
                "huge",
                Long.MAX_VALUE,
                "day",
                LocalDate.of(2024, 2, 29),
                "text",
                "Köln 東京 🎼",
                "long",
                "é".repeat(3_000));
        static final List<String> seen = new CopyOnWriteArrayList<>();
        static final Map<String, List<Integer>> attemptsByKey = new ConcurrentHashMap<>();
        static final AtomicInteger liveJobBeans = new AtomicInteger();

        @Bean
        Job typed(JobParts parts) {
            return parts.job(
                    "typed",
                    parts.partita()
                            .step("values")
                            .partitioner("checkValues", size -> Map.of("p", new ExecutionContext(VALUES)))
                            .build());
        }

        @Bean
        Step checkValues(JobParts parts) {
            return parts.tasklet("checkValues", () -> {
                assertThat(step().getExecutionContext().toMap()).containsAllEntriesOf(VALUES);
                failOnce("after the check");
            });
        }

        @Bean
        Job scoped(JobParts parts) {
            Step earlier = parts.tasklet(
                    "earlier",
                    () -> step().getJobExecution().getExecutionContext().putString("whom", "world"));
            return parts.job("scoped", earlier, parts.over("greet", 3).build());
        }

        static class Greeting implements AutoCloseable {

            private final String text;

            Greeting(String text) {
                this.text = text;
                liveJobBeans.incrementAndGet();
            }

            String text() {
                return text;
            }

            @Override
            public void close() {
                liveJobBeans.decrementAndGet();
            }
        }

        @Bean
        @JobScope
        Greeting greeting(
                @Value("#{jobParameters['greeting']}") String greeting,
                @Value("#{jobExecutionContext['whom']}") String whom) {
            return new Greeting(greeting + " " + whom);
        }

        @Bean
        @StepScope
        Tasklet greeter(JobParts parts, Greeting greeting, @Value("#{stepExecutionContext['number']}") int number) {
            return parts.once(() -> seen.add(greeting.text() + " " + number));
        }

        @Bean
        Step greet(JobParts parts, Tasklet greeter) {
            return parts.builder("greet").tasklet(greeter, parts.transactions()).build();
        }

        @Bean
        Job keyed(JobParts parts) {
            return parts.job(
                    "keyed",
                    parts.over("noteKey", 2)
                            .retries(1)
                            .retryInterval(Duration.ZERO)
                            .build());
        }

        @Bean
        Step noteKey(JobParts parts) {
            return parts.tasklet("noteKey", () -> {
                PartitionAttempt attempt = PartitionAttempt.current();
                attemptsByKey
                        .computeIfAbsent(attempt.idempotencyKey(), key -> new CopyOnWriteArrayList<>())
                        .add(attempt.number());
                failOnce(attempt.partitionName());
            });
        }

        @Bean
        Job coded(JobParts parts) {
            return parts.job(
                    "coded",
                    parts.over("warn", 3)
                            .result(whole ->
                                    Map.of("exit", whole.getExitStatus().getExitCode()))
                            .build());
        }

        @Bean
        Step warn(JobParts parts) {
            return parts.tasklet(
                    "warn",
                    () -> step().setExitStatus(
                                    number() == 1 ? new ExitStatus("COMPLETED WITH WARNINGS") : ExitStatus.COMPLETED));
        }
    }

    static class FailingJobs {

        static final AtomicBoolean waiting = new AtomicBoolean();
        static final List<Integer> calls = new CopyOnWriteArrayList<>();

        @Bean
        Job calling(JobParts parts) {
            return parts.job(
                    "calling",
                    parts.over("callOut", 3)
                            .result(whole -> Map.of("written", whole.getWriteCount()))
                            .build());
        }

        @Bean
        Step callOut(JobParts parts) {
            Tasklet call = (contribution, chunk) -> {
                calls.add(number());
                contribution.incrementWriteCount(7);
                return RepeatStatus.FINISHED;
            };
            return parts.builder("callOut")
                    .listener(new StepExecutionListener() {
                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            failOnce("the listener of " + number());
                            return null;
                        }
                    })
                    .tasklet(call, parts.transactions())
                    .build();
        }

        @Bean
        Job verbose(JobParts parts) {
            return parts.job("verbose", parts.over("shout", 1).build());
        }

        @Bean
        Step shout(JobParts parts) {
            return parts.tasklet("shout", () -> {
                IOException root = new IOException("Überweisung\0失敗" + "🎼".repeat(2_600));
                throw new IllegalStateException("outermost", new UncheckedIOException("middle", root));
            });
        }

        @Bean
        Job unfenced(JobParts parts) {
            return parts.job("unfenced", parts.over("looseInScope", 2).build());
        }

        @Bean
        @JobScope
        Step looseInScope(JobParts parts) {
            return loose(parts);
        }

        @Bean
        Job declared(JobParts parts) {
            return parts.job("declared", parts.over("loose", 2).atLeastOnce().build());
        }

        @Bean
        Step loose(JobParts parts) {
            return parts.builder("loose")
                    .tasklet(parts.once(() -> parts.write(number(), 0)))
                    .build();
        }

        @Bean
        Job unclosable(JobParts parts) {
            return parts.job("unclosable", parts.over("closeBadly", 1).build());
        }

        @Bean
        Step closeBadly(JobParts parts) {
            ItemStreamWriter<Integer> writer = new ItemStreamWriter<>() {
                @Override
                public void write(Chunk<? extends Integer> chunk) {}

                @Override
                public void close() {
                    failOnce("close");
                }
            };
            return parts.builder("closeBadly")
                    .<Integer, Integer>chunk(5)
                    .transactionManager(parts.transactions())
                    .reader(() -> firstTime("read") ? 1 : null)
                    .writer(writer)
                    .build();
        }

        @Bean
        Job tolerant(JobParts parts) {
            return parts.job("tolerant", parts.over("retryWrites", 1).build());
        }

        @Bean
        Step retryWrites(JobParts parts) {
            return parts.builder("retryWrites")
                    .<Integer, Integer>chunk(5)
                    .transactionManager(parts.transactions())
                    .reader(new ListItemReader<>(IntStream.range(0, 10).boxed().toList()))
                    .writer(chunk -> chunk.forEach(item -> {
                        parts.write(0, item);
                        if (item == 7) {
                            failOnce("a write");
                        }
                    }))
                    .faultTolerant()
                    .retryPolicy(RetryPolicy.builder()
                            .maxRetries(2)
                            .delay(Duration.ZERO)
                            .build())
                    .build();
        }

        @Bean
        Job stoppable(JobParts parts) {
            return parts.job("stoppable", parts.over("giveUp", 1).build());
        }

        @Bean
        Step giveUp(JobParts parts) {
            CountDownLatch stopped = new CountDownLatch(1);
            StoppableTasklet tasklet = new StoppableTasklet() {
                @Override
                public RepeatStatus execute(StepContribution contribution, ChunkContext chunk)
                        throws InterruptedException {
                    parts.write(0, 0);
                    if (firstTime("wait")) {
                        waiting.set(true);
                        stopped.await();
                        return RepeatStatus.FINISHED;
                    }
                    parts.write(0, 1);
                    return RepeatStatus.FINISHED;
                }

                @Override
                @SuppressWarnings("removal")
                public void stop() {
                    stopped.countDown();
                }
            };
            return parts.builder("giveUp")
                    .tasklet(tasklet, parts.transactions())
                    .build();
        }
    }
}
