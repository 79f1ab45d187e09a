package dev.partita.system;

import static dev.partita.system.support.JobParts.failOnce;
import static dev.partita.system.support.JobParts.number;
import static dev.partita.system.support.JobParts.step;

import dev.partita.Partition;
import dev.partita.StreamingPartitioner;
import dev.partita.partitioners.IdRangePartitioner;
import dev.partita.system.support.JobParts;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The jobs of {@link PlanningIT}. */
@Import(JobParts.class)
class PlanningJobs {

    record Unlisted(int value) implements Serializable {}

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
            case "twice" -> Stream.of("same", "other", "same").map(name -> new Partition(name, new ExecutionContext()));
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
