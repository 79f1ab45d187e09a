package dev.partita.system.rehearsal;

import dev.partita.Partita;
import dev.partita.Partition;
import dev.partita.PartitionedStepBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.support.AbstractItemCountingItemStreamItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * The jobs {@code chunkRehearsal} and {@code taskletRehearsal}: a step on the manager, a partitioned step, and another
 * step on the manager.
 *
 * <p>Their gates, in order: {@code prepare}, {@code prepared}, {@code split}; in partition P at item I {@code read-P-I},
 * {@code written-P-I} and {@code committed-P}; then {@code aggregate}, {@code finish} and {@code afterJob}.
 */
@AutoConfiguration
@ConditionalOnProperty("rehearsal.gates")
public class RehearsalAutoConfiguration {

    public static final int CHUNK = 10;

    @Bean
    Stage stage(
            DataSource dataSource,
            @Value("${rehearsal.gates}") String gates,
            @Value("${partita.worker.name}") String node) {
        return new Stage(JdbcClient.create(dataSource), new Gates(Path.of(gates)), node);
    }

    @Bean
    Job chunkRehearsal(
            Partita partita, JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        return job(
                "chunkRehearsal",
                partitioned(partita, "chunkWorker", stage).build(),
                1,
                repository,
                transactions,
                stage);
    }

    /** The same without the first step's start limit, which a stop in that step would spend, as it does in Spring Batch. */
    @Bean
    Job stopRehearsal(Partita partita, JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        return job(
                "stopRehearsal",
                partitioned(partita, "chunkWorker", stage).build(),
                Integer.MAX_VALUE,
                repository,
                transactions,
                stage);
    }

    @Bean
    Job taskletRehearsal(
            Partita partita, JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        return job(
                "taskletRehearsal",
                partitioned(partita, "taskletWorker", stage).build(),
                1,
                repository,
                transactions,
                stage);
    }

    record Tree(String tag, int branches, int twigs, int leaves) {}

    record Twig(int branch, int number) {}

    record Leaf(int twig, int number) {}

    /** Three levels. Its gates are {@code twigs-B} near the end of branch B's split, {@code leaf-T-L} and {@code reduce}. */
    @Bean
    Job treeRehearsal(Partita partita, Stage stage) {
        return partita.mapReduce("treeRehearsal", Tree.class)
                .split(
                        Integer.class,
                        tree -> IntStream.range(0, tree.branches()).boxed())
                .label("branch", branch -> branch)
                .split(
                        Twig.class,
                        (branch, task) -> IntStream.range(0, task.parameters().twigs())
                                .mapToObj(number -> {
                                    if (number == task.parameters().twigs() - 1) {
                                        stage.pass("twigs-" + branch);
                                    }
                                    return new Twig(branch, number);
                                }))
                .split(
                        Leaf.class,
                        (twig, task) -> IntStream.range(0, task.parameters().leaves())
                                .mapToObj(number -> new Leaf(
                                        twig.branch() * task.parameters().twigs() + twig.number(), number)))
                .label("leaf", leaf -> leaf.twig() + "-" + leaf.number())
                .map(Long.class, (leaf, task) -> {
                    stage.insert(task.parameters().tag(), leaf.twig(), List.of(leaf.number()));
                    stage.pass("leaf-" + leaf.twig() + "-" + leaf.number());
                    return 1L;
                })
                .reduce(0L, (sum, one) -> {
                    stage.pass("reduce");
                    return sum + one;
                })
                .build();
    }

    /** Launches as an application would: through Spring Batch's own operator. */
    @Bean
    @ConditionalOnProperty("rehearsal.launch")
    ApplicationRunner launchAtStart(
            JobOperator operator, Job chunkRehearsal, @Value("${rehearsal.launch}") String tag) {
        return arguments -> operator.start(
                chunkRehearsal,
                new JobParametersBuilder()
                        .addString("tag", tag)
                        .addLong("partitions", 2L)
                        .addLong("items", 30L)
                        .toJobParameters());
    }

    @Bean
    Step chunkWorker(
            JobRepository repository,
            PlatformTransactionManager transactions,
            Stage stage,
            ItemStreamReader<Integer> rehearsalItems) {
        return new StepBuilder("chunkWorker", repository)
                .listener(afterStep(() -> stage.passInPartition("committed", null)))
                .<Integer, Integer>chunk(CHUNK)
                .transactionManager(transactions)
                .reader(rehearsalItems)
                .writer(chunk -> stage.write(chunk.getItems()))
                .build();
    }

    @Bean
    @StepScope
    ItemStreamReader<Integer> rehearsalItems(Stage stage) {
        int first = Stage.firstIn(Rehearsal.currentStep().getExecutionContext());
        int items = Stage.endIn(Rehearsal.currentStep().getExecutionContext());
        var reader = new AbstractItemCountingItemStreamItemReader<Integer>() {
            @Override
            protected @Nullable Integer doRead() {
                int item = first + getCurrentItemCount() - 1;
                stage.passInPartition("read", item);
                return item < items ? item : null;
            }

            @Override
            protected void jumpToItem(int index) {}

            @Override
            protected void doOpen() {}

            @Override
            protected void doClose() {}
        };
        reader.setName("items");
        return reader;
    }

    @Bean
    Step taskletWorker(JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        Tasklet writeAll = (contribution, chunk) -> {
            int items = Rehearsal.current().items();
            stage.write(IntStream.range(0, items).boxed().toList());
            contribution.incrementWriteCount(items);
            return RepeatStatus.FINISHED;
        };
        return new StepBuilder("taskletWorker", repository)
                .listener(afterStep(() -> stage.passInPartition("committed", null)))
                .tasklet(writeAll, transactions)
                .build();
    }

    static PartitionedStepBuilder partitioned(Partita partita, String workerStep, Stage stage) {
        return partita.step("work")
                .streamingPartitioner(
                        workerStep,
                        gridSize -> IntStream.range(0, Rehearsal.current().partitions())
                                .mapToObj(number -> {
                                    if (number == Rehearsal.current().partitions() - 1) {
                                        stage.pass("split");
                                    }
                                    ExecutionContext context = new ExecutionContext(Map.of(Stage.PARTITION, number));
                                    return new Partition(
                                            "p" + number,
                                            context,
                                            Map.of("parity", number % 2 == 0 ? "even" : "odd", "name", "p" + number));
                                }))
                .perRun((parameters, step) ->
                        Rehearsal.PARAMETERS.read(parameters).configure(step))
                .aggregator((whole, parts) -> {
                    stage.pass("aggregate");
                    long sum = parts.stream()
                            .mapToLong(part -> part.getExecutionContext().getLong(Stage.WRITTEN, 0))
                            .sum();
                    whole.getExecutionContext().putLong(Stage.WRITTEN, sum);
                })
                .result(whole -> Map.of(
                        "items",
                        whole.getWriteCount(),
                        "aggregate",
                        whole.getExecutionContext().getLong(Stage.WRITTEN)));
    }

    static Job job(
            String name,
            Step work,
            int startLimit,
            JobRepository repository,
            PlatformTransactionManager transactions,
            Stage stage) {
        Step prepare = new StepBuilder("prepare", repository)
                .startLimit(startLimit)
                .listener(afterStep(() -> stage.pass("prepared")))
                .tasklet((contribution, chunk) -> stage.writeOnce("prepare"), transactions)
                .build();
        Step finish = new StepBuilder("finish", repository)
                .tasklet((contribution, chunk) -> stage.writeOnce("finish"), transactions)
                .build();
        return new JobBuilder(name, repository)
                .validator(Rehearsal.PARAMETERS)
                .listener(new JobExecutionListener() {
                    @Override
                    public void afterJob(JobExecution job) {
                        stage.gates().pass(Rehearsal.of(job).tag(), "afterJob", stage.node());
                    }
                })
                .start(prepare)
                .next(work)
                .next(finish)
                .build();
    }

    private static StepExecutionListener afterStep(Runnable action) {
        return new StepExecutionListener() {
            @Override
            public @Nullable ExitStatus afterStep(StepExecution step) {
                action.run();
                return null;
            }
        };
    }
}
