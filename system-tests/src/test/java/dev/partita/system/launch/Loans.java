package dev.partita.system.launch;

import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.integration.config.annotation.EnableBatchIntegration;
import org.springframework.batch.integration.partition.BeanFactoryStepLocator;
import org.springframework.batch.integration.partition.RemotePartitioningManagerStepBuilder;
import org.springframework.batch.integration.partition.RemotePartitioningManagerStepBuilderFactory;
import org.springframework.batch.integration.partition.StepExecutionRequest;
import org.springframework.batch.integration.partition.StepExecutionRequestHandler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.batch.jdbc.autoconfigure.BatchJdbcAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** One job of two partitioned steps, as it is under stock remote partitioning and under Partita. */
final class Loans {

    static final int PARTITIONS = 6;
    static final int ITEMS = 30;

    /** The tags of the runs whose second step has called its partitioner under Partita. */
    static final Set<String> partitioned = ConcurrentHashMap.newKeySet();

    private Loans() {}

    private static Map<String, ExecutionContext> range(int from, int to) {
        Map<String, ExecutionContext> partitions = JobParts.numbered(to);
        partitions.values().removeIf(context -> context.getInt("number") < from);
        return partitions;
    }

    /** The same on both sides. Its gates are {@code loan-P-I}. */
    static class Worker {

        @Bean
        @StepScope
        ItemStreamReader<Integer> loans() {
            return JobParts.numbersBelow(ITEMS);
        }

        @Bean
        Step flowWorker(JobRepository repository, @Qualifier("loanWorker") Step inner) {
            return new StepBuilder("flowWorker", repository)
                    .flow(new FlowBuilder<Flow>("loans").start(inner).build())
                    .build();
        }

        @Bean({"loanWorker", "formerWorker"})
        Step loanWorker(
                JobRepository repository,
                PlatformTransactionManager transactions,
                DataSource dataSource,
                @Qualifier("loans") ItemStreamReader<Integer> loans,
                Environment settings) {
            JdbcClient jdbc = JdbcClient.create(dataSource);
            Gates gates = new Gates(Path.of(settings.getRequiredProperty("rehearsal.gates")));
            String node = settings.getProperty("partita.worker.name", "stock");
            return new StepBuilder("loanWorker", repository)
                    .<Integer, Integer>chunk(10)
                    .transactionManager(transactions)
                    .reader(loans)
                    .writer(chunk -> chunk.forEach(item -> {
                        jdbc.sql("insert into drill_effect values (?, ?, ?, ?)")
                                .params(JobParts.tag(), JobParts.number(), item, node)
                                .update();
                        gates.pass(JobParts.tag(), "loan-%d-%d".formatted(JobParts.number(), item), node);
                    }))
                    .build();
        }
    }

    /** Spring Batch Integration's manager step and request handler, joined by a channel that runs partitions in turn. */
    @EnableBatchIntegration
    @Import(Worker.class)
    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        DataSourceTransactionManagerAutoConfiguration.class,
        BatchJdbcAutoConfiguration.class
    })
    static class Stock {

        @Bean
        DirectChannel requests(JobRepository repository, BeanFactory beans) {
            BeanFactoryStepLocator steps = new BeanFactoryStepLocator();
            steps.setBeanFactory(beans);
            StepExecutionRequestHandler handler = new StepExecutionRequestHandler();
            handler.setJobRepository(repository);
            handler.setStepLocator(steps);
            DirectChannel requests = new DirectChannel();
            requests.subscribe(request -> handler.handle((StepExecutionRequest) request.getPayload()));
            return requests;
        }

        @Bean
        Job closing(
                JobRepository repository, RemotePartitioningManagerStepBuilderFactory steps, DirectChannel requests) {
            return new JobBuilder("closing", repository)
                    .start(step(steps.get("early"), "loanWorker", gridSize -> range(0, 2), requests))
                    .next(step(steps.get("late"), "loanWorker", gridSize -> late(), requests))
                    .build();
        }

        @Bean
        Job renamed(
                JobRepository repository, RemotePartitioningManagerStepBuilderFactory steps, DirectChannel requests) {
            return new JobBuilder("renamed", repository)
                    .start(step(steps.get("late"), "formerWorker", gridSize -> late(), requests))
                    .build();
        }

        @Bean
        Job flowing(
                JobRepository repository, RemotePartitioningManagerStepBuilderFactory steps, DirectChannel requests) {
            return new JobBuilder("flowing", repository)
                    .start(step(steps.get("flowWorkers"), "flowWorker", gridSize -> range(0, 1), requests))
                    .build();
        }

        /** Runs the partitions in its own process. */
        @Bean
        Job local(JobRepository repository, @Qualifier("loanWorker") Step worker) {
            return new JobBuilder("local", repository)
                    .start(new StepBuilder("late", repository)
                            .partitioner("loanWorker", gridSize -> late())
                            .step(worker)
                            .taskExecutor(new SyncTaskExecutor())
                            .build())
                    .build();
        }

        /** The splitter stores partitions one by one, and fails at a context that it cannot serialize. */
        private static Map<String, ExecutionContext> late() {
            Map<String, ExecutionContext> partitions = range(2, PARTITIONS);
            if (JobParts.tag().startsWith("half")) {
                partitions.get("p4").put("poison", new Object());
            }
            return partitions;
        }

        private static Step step(
                RemotePartitioningManagerStepBuilder step,
                String worker,
                Partitioner partitioner,
                DirectChannel requests) {
            return step.partitioner(worker, partitioner)
                    .outputChannel(requests)
                    .pollInterval(10)
                    .build();
        }
    }

    @Import({JobParts.class, Worker.class})
    static class Moved {

        @Bean
        Job closing(JobParts parts) {
            Step early = parts.partita()
                    .step("early")
                    .partitioner("loanWorker", gridSize -> range(0, 2))
                    .build();
            return parts.job("closing", early, late(parts));
        }

        @Bean
        Job renamed(JobParts parts) {
            return parts.job("renamed", late(parts));
        }

        @Bean
        Job local(JobParts parts) {
            return parts.job("local", late(parts));
        }

        @Bean
        Job flowing(JobParts parts) {
            return parts.job("flowing", parts.over("flowWorker", 1).build());
        }

        private static Step late(JobParts parts) {
            return parts.partita()
                    .step("late")
                    .partitioner("loanWorker", gridSize -> {
                        partitioned.add(JobParts.tag());
                        return range(2, PARTITIONS);
                    })
                    .aggregator((whole, all) -> whole.getExecutionContext()
                            .putLong(
                                    "numbers",
                                    all.stream()
                                            .mapToLong(one ->
                                                    one.getExecutionContext().getInt("number"))
                                            .sum()))
                    .result(whole -> Map.of(
                            "numbers",
                            whole.getExecutionContext().getLong("numbers"),
                            "written",
                            whole.getWriteCount()))
                    .build();
        }
    }
}
