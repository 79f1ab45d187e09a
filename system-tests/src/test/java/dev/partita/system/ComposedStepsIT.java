package dev.partita.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.partita.PartitionAttempt;
import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.listener.ExecutionContextPromotionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.SyncTaskExecutor;

/** Worker steps that are flows, or that have a task executor. */
class ComposedStepsIT {

    private static final int ITEMS = 30;
    private static InProcessCluster cluster;

    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        cluster = InProcessCluster.of(JobParts.class, Steps.class);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aFlowResumesInsideItsStepAfterATakeoverAndRerunsNoneThatHadEnded() {
        Gates.Gate gate = cluster.gates().arm(tag, "second-15", Gates.Action.HOLD);
        TestRun run = cluster.launch("flow", tag);
        gate.awaitArrival();
        assertThat(run.rows()).isEqualTo(ITEMS + 10);

        cutOffOpenChunk();
        gate.open();

        assertThat(run.completes().path("written").asInt()).isEqualTo(2 * ITEMS);
        assertThat(run.outcomes("p0")).containsExactly("LOST", "COMPLETED");
        assertThat(run.audit(2 * ITEMS)).isEqualTo(Audit.exact(2 * ITEMS));
        assertThat(Steps.notes(tag)).containsExactly("setUp", "last sees promoted and 30 written");
    }

    @Test
    void aRestartResumesAFlowAndRepeatsOnlyTheStepThatMayStartIfComplete() {
        cluster.gates().arm(tag, "second-25", Gates.Action.THROW_ONCE);
        TestRun run = cluster.launch("flow", tag);
        assertThat(run.fails()).contains("Broken at second-25");
        assertThat(run.rows()).isEqualTo(ITEMS + 20);

        assertThat(run.restart().completes().path("written").asInt()).isEqualTo(2 * ITEMS);
        assertThat(run.audit(2 * ITEMS)).isEqualTo(Audit.exact(2 * ITEMS));
        assertThat(Steps.notes(tag)).containsExactly("setUp", "setUp", "last sees promoted and 30 written");
    }

    @Test
    void aListenerThatThrowsAfterAnInnerStepFailsThePartition() {
        cluster.gates().arm(tag, "after-first", Gates.Action.THROW_ONCE);
        TestRun run = cluster.launch("flow", tag);
        assertThat(run.fails()).contains("Broken at after-first");
        assertThat(run.rows()).isEqualTo(ITEMS);

        run.restart().completes();
        assertThat(run.audit(2 * ITEMS)).isEqualTo(Audit.exact(2 * ITEMS));
    }

    @Test
    void aFlowStopsAtACheckpointAndGoesOnFromThere() {
        Gates.Gate gate = cluster.gates().arm(tag, "first-15", Gates.Action.HOLD);
        TestRun run = cluster.launch("flow", tag);
        gate.awaitArrival();
        run.post("/stop").expect(202);
        await().until(() -> Steps.attempts.get(tag).stopRequested());
        gate.open();
        run.awaitEnd("STOPPED");
        assertThat(run.rows()).isEqualTo(20);

        run.restart().completes();
        assertThat(run.audit(2 * ITEMS)).isEqualTo(Audit.exact(2 * ITEMS));
    }

    @Test
    void aTakeoverKeepsTheBranchThatAFailureChoseAndIsItselfNoFailure() {
        Gates.Gate gate = cluster.gates().arm(tag, "first-15", Gates.Action.HOLD);
        TestRun run = cluster.launch("branching", tag);
        gate.awaitArrival();

        cutOffOpenChunk();
        gate.open();

        run.completes();
        assertThat(run.outcomes("p0")).containsExactly("LOST", "COMPLETED");
        assertThat(run.audit(ITEMS)).isEqualTo(Audit.exact(ITEMS));
        assertThat(Steps.notes(tag)).containsExactly("failing");
    }

    @Test
    void eachTurnOfALoopRunsOnceThroughARetry() {
        TestRun run = cluster.launch("looping", tag);

        run.completes();
        assertThat(run.outcomes("p0")).containsExactly("FAILED", "COMPLETED");
        assertThat(run.audit(4)).isEqualTo(Audit.exact(4));
    }

    @ParameterizedTest
    @CsvSource({"parallelItems, items-", "parallelChunks, partita-slot-"})
    void aStepWithATaskExecutorIsExactThroughATakeover(String job, String processingThreads) {
        Gates.Gate gate = cluster.gates().arm(tag, job + "-15", Gates.Action.HOLD);
        TestRun run = cluster.launch(job, tag);
        gate.awaitArrival();
        assertThat(run.rows()).isEqualTo(10);

        cutOffOpenChunk();
        gate.open();

        run.completes();
        assertThat(run.outcomes("p0")).containsExactly("LOST", "COMPLETED");
        assertThat(run.audit(ITEMS)).isEqualTo(Audit.exact(ITEMS));
        assertThat(Steps.notes(tag)).hasSizeGreaterThan(ITEMS).allMatch(thread -> thread.startsWith(processingThreads));
    }

    @Test
    void aFlowWithASplitIsRefusedAtStartUp() {
        try (InProcessCluster other = new InProcessCluster(JobParts.class, Split.class)) {
            assertThatThrownBy(() -> other.startWorker("worker"))
                    .hasMessageContaining("'both' is refused, because its flow has a split");
        }
    }

    private static void cutOffOpenChunk() {
        assertThat(cluster.jdbc().sql("""
                select pg_terminate_backend(pid, 10000) from pg_stat_activity
                where datname = current_database() and state = 'idle in transaction' and query like 'insert into drill_effect%'
                """).query(Boolean.class).list()).containsExactly(true);
    }

    static class Split {

        @Bean
        Job split(JobParts parts) {
            return parts.job("split", parts.over("both", 1).build());
        }

        @Bean
        Step both(JobParts parts) {
            Flow[] sides = Stream.of("left", "right")
                    .map(name -> new FlowBuilder<Flow>(name)
                            .start(parts.tasklet(name, () -> {}))
                            .build())
                    .toArray(Flow[]::new);
            return parts.builder("both")
                    .flow(new FlowBuilder<Flow>("both")
                            .split(new SyncTaskExecutor())
                            .add(sides)
                            .build())
                    .build();
        }
    }

    record Steps(JobParts parts) {

        static final Map<String, PartitionAttempt> attempts = new ConcurrentHashMap<>();
        private static final Map<String, List<String>> notes = new ConcurrentHashMap<>();

        static List<String> notes(String tag) {
            return notes.computeIfAbsent(tag, absent -> new CopyOnWriteArrayList<>());
        }

        @Bean
        Job flow() {
            return parts.job(
                    "flow",
                    parts.over("inSequence", 1)
                            .result(whole -> Map.of("written", whole.getWriteCount()))
                            .build());
        }

        @Bean
        Step inSequence(ItemStreamReader<Integer> numbers) {
            ExecutionContextPromotionListener promotion = new ExecutionContextPromotionListener();
            promotion.setKeys(new String[] {"word"});
            Step setUp = parts.builder("setUp")
                    .allowStartIfComplete(true)
                    .listener(promotion)
                    .tasklet(
                            parts.once(() -> {
                                note("setUp");
                                step().getExecutionContext().putString("word", "promoted");
                            }),
                            parts.transactions())
                    .build();
            Step last = parts.tasklet("last", () -> {
                JobExecution job = step().getJobExecution();
                long written = job.getStepExecutions().stream()
                        .filter(inner -> inner.getStepName().equals("second"))
                        .mapToLong(StepExecution::getWriteCount)
                        .sum();
                note("last sees %s and %d written"
                        .formatted(job.getExecutionContext().get("word"), written));
            });
            return flowStep(
                    "inSequence",
                    new FlowBuilder<Flow>("sequence")
                            .start(setUp)
                            .next(chunks("first", 0, numbers).build())
                            .next(chunks("second", 1, numbers).build())
                            .next(last)
                            .build());
        }

        @Bean
        Job branching() {
            return parts.job("branching", parts.over("onFailure", 1).build());
        }

        @Bean
        Step onFailure(ItemStreamReader<Integer> numbers) {
            Step failing = parts.tasklet("failing", () -> {
                note("failing");
                throw new IllegalStateException("by design");
            });
            Step recovery = chunks("first", 0, numbers).build();
            return flowStep(
                    "onFailure",
                    new FlowBuilder<Flow>("branches")
                            .start(failing)
                            .on("FAILED")
                            .to(recovery)
                            .on("FAILED")
                            .to(parts.tasklet("alarm", () -> note("alarm")))
                            .from(recovery)
                            .on("COMPLETED")
                            .end()
                            .build());
        }

        @Bean
        Job looping() {
            return parts.job(
                    "looping",
                    parts.over("loop", 1)
                            .retries(1)
                            .retryInterval(Duration.ZERO)
                            .build());
        }

        @Bean
        Step loop() {
            Step turn = parts.tasklet("turn", () -> {
                ExecutionContext job = step().getJobExecution().getExecutionContext();
                int number = job.getInt("turns", 0);
                parts.write(0, number);
                if (number == 2) {
                    JobParts.failOnce("the third turn");
                }
                job.putInt("turns", number + 1);
                step().setExitStatus(new ExitStatus(number < 3 ? "AGAIN" : "COMPLETED"));
            });
            return flowStep(
                    "loop",
                    new FlowBuilder<Flow>("turns")
                            .start(turn)
                            .on("AGAIN")
                            .to(turn)
                            .from(turn)
                            .on("COMPLETED")
                            .end()
                            .from(turn)
                            .on("*")
                            .fail()
                            .build());
        }

        @Bean
        Job parallelItems() {
            return parts.job("parallelItems", parts.over("itemsOnThreads", 1).build());
        }

        @Bean
        Step itemsOnThreads(ItemStreamReader<Integer> numbers) {
            return chunks("parallelItems", 0, numbers)
                    .processor(this::noteThread)
                    .taskExecutor(new SimpleAsyncTaskExecutor("items-"))
                    .build();
        }

        @Bean
        Job parallelChunks() {
            return parts.job("parallelChunks", parts.over("chunksOnThreads", 1).build());
        }

        @Bean
        @SuppressWarnings("removal")
        Step chunksOnThreads(ItemStreamReader<Integer> numbers) {
            return parts.builder("parallelChunks")
                    .<Integer, Integer>chunk(10, parts.transactions())
                    .reader(numbers)
                    .processor(this::noteThread)
                    .writer(writer("parallelChunks", 0))
                    .taskExecutor(new SimpleAsyncTaskExecutor("chunks-"))
                    .build();
        }

        @Bean
        @StepScope
        ItemStreamReader<Integer> numbers() {
            return JobParts.numbersBelow(ITEMS);
        }

        private Step flowStep(String name, Flow flow) {
            return parts.builder(name).flow(flow).build();
        }

        private ChunkOrientedStepBuilder<Integer, Integer> chunks(
                String name, int partition, ItemStreamReader<Integer> numbers) {
            return parts.builder(name)
                    .listener(new StepExecutionListener() {
                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            pass("after-" + name);
                            return null;
                        }
                    })
                    .<Integer, Integer>chunk(10)
                    .transactionManager(parts.transactions())
                    .reader(numbers)
                    .writer(writer(name, partition));
        }

        private ItemWriter<Integer> writer(String name, int partition) {
            return chunk -> chunk.forEach(item -> {
                attempts.put(JobParts.tag(), PartitionAttempt.current());
                parts.write(partition, item);
                pass(name + "-" + item);
            });
        }

        private Integer noteThread(Integer item) {
            note(Thread.currentThread().getName());
            return item;
        }

        private void pass(String point) {
            cluster.gates().pass(JobParts.tag(), point, "worker");
        }

        private static StepExecution step() {
            return JobParts.step();
        }

        private static void note(String what) {
            notes(JobParts.tag()).add(what);
        }
    }
}
