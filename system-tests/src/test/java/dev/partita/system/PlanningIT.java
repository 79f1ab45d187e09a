package dev.partita.system;

import static dev.partita.system.support.JobParts.failOnce;
import static dev.partita.system.support.JobParts.number;
import static dev.partita.system.support.JobParts.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.Partition;
import dev.partita.StreamingPartitioner;
import dev.partita.partitioners.IdRangePartitioner;
import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** How plans are made, kept and reused. */
class PlanningIT {

    private static InProcessCluster cluster;
    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster(Jobs.class)
                .with("partita.max-partitions", "6000")
                .startAll();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void anEmptyPlanCompletesAndTheAggregatorAndLaterStepsRun() {
        cluster.launch("chunkRehearsal", tag, "partitions", 0).completesExactly(0, 1);
    }

    @Test
    void aPartitionerThatThrowsStoresNothingAndIsAskedAgainOnRestart() {
        cluster.gates().arm(tag, "split", Gates.Action.THROW_ONCE);
        TestRun run = cluster.launch("taskletRehearsal", tag, "partitions", 5_002);

        assertThat(run.fails()).contains("Broken at split");
        assertThat(run.count("total")).isZero();
        assertThat(run.rows()).isZero();
        run.restart().completesExactly(5_002, 1);
    }

    @Test
    void aRestartRunsOnlyTheFailedPartitionAndAggregatesThemAll() {
        TestRun run = cluster.launch("yields", tag);
        assertThat(run.fails()).contains("1 of 4 partitions", "'p3'", "the last broke");

        assertThat(run.restart().completes().path("sum").asInt()).isEqualTo(10);
        assertThat(run.attemptCounts()).containsExactly(1, 1, 1, 2);
        assertThat(cluster.jdbc().sql("""
                select step_name || ' ' || step.status from batch_step_execution step join batch_job_execution using (job_execution_id)
                where job_instance_id = ? order by job_execution_id, step_name collate "C"
                """).param(run.id()).query(String.class).list())
                .containsExactly(
                        "yield:p0 COMPLETED",
                        "yield:p1 COMPLETED",
                        "yield:p2 COMPLETED",
                        "yield:p3 FAILED",
                        "yields FAILED",
                        "yield:p3 COMPLETED",
                        "yields COMPLETED");
    }

    @Test
    void aRestartKeepsTheStoredPlanWhenTheInputAndTheGridSizeHaveChanged() {
        Jobs.rows = 20;
        Jobs.gridSize = 2;
        TestRun run = cluster.launch("growing", tag);
        run.fails();

        Jobs.rows = 90;
        Jobs.gridSize = 3;
        run.restart().completes();
        assertThat(run.partitions())
                .extracting(item -> item.path("name").asString())
                .containsExactly("from0", "from10");
        assertThat(run.audit(20)).isEqualTo(Audit.exact(20));
    }

    @Test
    void eachPartitionedStepHasItsOwnPlan() {
        TestRun run = cluster.launch("twoSteps", tag);
        run.fails();
        assertThat(run.count("total")).isEqualTo(4);

        run.restart().completes();
        assertThat(run.count("completed")).isEqualTo(4 + 2);
        assertThat(run.rows()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"skippedOnRestart, 2", "repeatedOnRestart, 4"})
    void aCompletedStepRunsAgainWithAFreshPlanOnlyIfItIsAllowedTo(String job, int rows) {
        TestRun run = cluster.launch(job, tag);
        run.fails();
        assertThat(run.rows()).isEqualTo(2);

        run.restart().completes();
        assertThat(run.rows()).isEqualTo(rows);
        assertThat(run.count("total")).isEqualTo(2 + 4);
    }

    @Test
    void twoRunsOfOneJobKeepApart() {
        Gates.Gate gate = cluster.gates().arm(tag, "read-0-15", Gates.Action.HOLD);
        TestRun slow = cluster.launch("chunkRehearsal", tag, "partitions", 3, "items", 20);
        gate.awaitArrival();

        cluster.launch("chunkRehearsal", TestRun.newTag(), "partitions", 5, "items", 7)
                .completesExactly(5, 7);
        assertThat(slow.status()).isEqualTo("STARTED");
        gate.open();
        slow.completesExactly(3, 20);
    }

    @Test
    void theGridSizeFollowsTheLiveSlotsWhenNoneIsGiven() {
        TestRun run = cluster.launch("unsized", tag);
        run.completes();
        assertThat(run.count("total")).isEqualTo(8);
    }

    @Test
    void idRangesAreBalancedByRowsWhateverTheGapsBetweenIds() {
        cluster.jdbc()
                .sql("create table sparse as select generate_series(1, 10000)::bigint as id union select 1000000000")
                .update();
        TestRun run = cluster.launch("sparse", tag);
        run.completes();

        assertThat(run.partitions())
                .hasSize(10)
                .allSatisfy(item -> assertThat(item.path("writeCount").asInt()).isBetween(1_000, 1_001));
        assertThat(run.audit(10_001)).isEqualTo(Audit.exact(10_001));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ownClass | serializer cannot write and read back",
                "longName | needs a name of 1 to 94 characters",
                "twice | two partitions named 'same'",
                "bigContext | more than partita.max-context-size",
                "endless | more than 6000 partitions",
                "knownSize | more than 6000 partitions"
            })
    void aPlanThatCouldNotRunIsRefusedBeforeAnyOfItStarts(String flaw, String cause) {
        TestRun run = cluster.launch("flawed", tag, "flaw", flaw);
        assertThat(run.fails()).contains(cause);
        assertThat(run.count("total")).isZero();
    }

    record Unlisted(int value) implements Serializable {}

    @Import(JobParts.class)
    static class Jobs {

        static volatile int rows;
        static volatile int gridSize;

        @Bean
        Job yields(JobParts parts) {
            return parts.job(
                    "yields",
                    parts.over("yield", 4)
                            .aggregator((whole, all) -> whole.getExecutionContext()
                                    .putInt(
                                            "sum",
                                            all.stream()
                                                    .mapToInt(part -> part.getExecutionContext()
                                                            .getInt("yield", 0))
                                                    .sum()))
                            .result(whole ->
                                    Map.of("sum", whole.getExecutionContext().getInt("sum")))
                            .build());
        }

        @Bean("yield")
        Step yieldOne(JobParts parts) {
            return parts.tasklet("yield", () -> {
                step().getExecutionContext().putInt("yield", number() + 1);
                if (number() == 3) {
                    failOnce("the last");
                }
            });
        }

        @Bean
        Step write(JobParts parts) {
            return parts.tasklet("write", () -> parts.write(number(), 0));
        }

        @Bean
        Job growing(JobParts parts) {
            Partitioner ranges = count -> IntStream.range(0, count)
                    .map(i -> i * rows / count)
                    .boxed()
                    .collect(Collectors.toMap(
                            from -> "from" + from,
                            from -> new ExecutionContext(Map.of("from", from, "to", from + rows / count)),
                            (a, b) -> a,
                            TreeMap::new));
            return parts.job(
                    "growing",
                    parts.partita()
                            .step("ranges")
                            .partitioner("range", ranges)
                            .perRun((parameters, step) -> step.gridSize(gridSize))
                            .build());
        }

        @Bean
        Step range(JobParts parts) {
            return parts.tasklet("range", () -> {
                ExecutionContext bounds = step().getExecutionContext();
                IntStream.range(bounds.getInt("from"), bounds.getInt("to")).forEach(row -> parts.write(0, row));
                failOnce("a range");
            });
        }

        @Bean
        Job twoSteps(JobParts parts) {
            return parts.job(
                    "twoSteps",
                    parts.over("yield", 4).build(),
                    parts.over("write", 2).build());
        }

        @Bean
        Job skippedOnRestart(JobParts parts) {
            return parts.job(
                    "skippedOnRestart",
                    parts.over("write", 2).build(),
                    parts.over("yield", 4).build());
        }

        @Bean
        Job repeatedOnRestart(JobParts parts) {
            return parts.job(
                    "repeatedOnRestart",
                    parts.over("write", 2).allowStartIfComplete(true).build(),
                    parts.over("yield", 4).build());
        }

        @Bean
        Job unsized(JobParts parts) {
            return parts.job(
                    "unsized",
                    parts.partita()
                            .step("all")
                            .partitioner("write", JobParts::numbered)
                            .build());
        }

        @Bean
        Job sparse(JobParts parts, DataSource dataSource) {
            return parts.job(
                    "sparse",
                    parts.partita()
                            .step("ids")
                            .partitioner("copyIds", new IdRangePartitioner(dataSource, "sparse", "id"))
                            .gridSize(10)
                            .build());
        }

        @Bean
        Step copyIds(JobParts parts) {
            Tasklet copy = (contribution, chunk) -> {
                ExecutionContext range = step().getExecutionContext();
                contribution.incrementWriteCount(parts.jdbc()
                        .sql("insert into drill_effect select ?, 0, id, '' from sparse where id between ? and ?")
                        .params(
                                JobParts.tag(),
                                range.getLong(IdRangePartitioner.MIN_VALUE),
                                range.getLong(IdRangePartitioner.MAX_VALUE))
                        .update());
                return RepeatStatus.FINISHED;
            };
            return parts.builder("copyIds").tasklet(copy, parts.transactions()).build();
        }

        @Bean
        Job flawed(JobParts parts) {
            StreamingPartitioner partitioner = count -> switch (step().getJobExecution()
                    .getJobParameters()
                    .getString("flaw")) {
                case "ownClass" -> Stream.of(new Partition("p", new ExecutionContext(Map.of("own", new Unlisted(1)))));
                case "longName" -> Stream.of(new Partition("p".repeat(95), new ExecutionContext()));
                case "twice" ->
                    Stream.of("same", "other", "same").map(name -> new Partition(name, new ExecutionContext()));
                case "bigContext" ->
                    Stream.of(new Partition("p", new ExecutionContext(Map.of("data", "x".repeat(70_000)))));
                case "knownSize" ->
                    IntStream.range(0, 6_001).mapToObj(n -> {
                        throw new IllegalStateException("A plan of known size is refused before its first partition");
                    });
                default -> Stream.iterate(0, n -> n + 1).map(n -> new Partition("p" + n, new ExecutionContext()));
            };
            return parts.job(
                    "flawed",
                    parts.partita()
                            .step("flaws")
                            .streamingPartitioner("write", partitioner)
                            .build());
        }
    }
}
