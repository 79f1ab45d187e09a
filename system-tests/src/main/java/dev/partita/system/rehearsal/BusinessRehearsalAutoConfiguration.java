package dev.partita.system.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.partita.ContextPropagator;
import dev.partita.Partita;
import dev.partita.PartitionAttempt;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.support.CompositeItemWriter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * The rehearsals whose steps commit in a tenant's database, with the rows and gates of {@code chunkRehearsal}. Each
 * partition of {@code businessRehearsal} also writes its items to the output file {@code TAG/PARTITION.txt}, beside the
 * gates, and passes {@code ended-P} when its streams have closed. The settings {@code rehearsal.tenants.NAME} have the databases' URLs.
 */
@AutoConfiguration
@ConditionalOnBooleanProperty(BusinessRehearsalAutoConfiguration.SWITCH)
public class BusinessRehearsalAutoConfiguration {

    public static final String SWITCH = "rehearsal.business";

    /** As beans, these would replace the JobRepository's. */
    record Business(Tenants tenants, PlatformTransactionManager transactions, Stage stage) implements AutoCloseable {
        @Override
        public void close() {
            tenants.close();
        }
    }

    @Bean
    Business business(Environment environment, Stage stage) {
        Tenants tenants = new Tenants(Binder.get(environment)
                .bind("rehearsal.tenants", Bindable.mapOf(String.class, String.class))
                .get());
        return new Business(
                tenants,
                new JdbcTransactionManager(tenants),
                new Stage(JdbcClient.create(tenants), stage.gates(), stage.node()));
    }

    @Bean
    ContextPropagator tenantPropagator() {
        return Tenants.propagator();
    }

    @Bean
    Job businessRehearsal(Partita partita, JobRepository repository, Business business) {
        return job("businessRehearsal", "businessWorker", partita, repository, business);
    }

    @Bean
    Job businessTaskletRehearsal(Partita partita, JobRepository repository, Business business) {
        return job("businessTaskletRehearsal", "businessTaskletWorker", partita, repository, business);
    }

    /** Like {@code businessRehearsal}, but its writer has the statement's plain path. */
    @Bean
    Job plainPathRehearsal(Partita partita, JobRepository repository, Business business) {
        return job("plainPathRehearsal", "businessWorker", partita, repository, business);
    }

    @Bean
    Step businessWorker(
            JobRepository repository,
            Business business,
            ItemStreamReader<Integer> rehearsalItems,
            FlatFileItemWriter<Integer> statement) {
        return new StepBuilder("businessWorker", repository)
                .<Integer, Integer>chunk(RehearsalAutoConfiguration.CHUNK)
                .transactionManager(business.transactions())
                .reader(rehearsalItems)
                .writer(new CompositeItemWriter<>(
                        statement, chunk -> business.stage().write(chunk.getItems())))
                .build();
    }

    @Bean
    @StepScope
    FlatFileItemWriter<Integer> statement(Stage stage) {
        requireNonNull(StepSynchronizationManager.getContext())
                .registerDestructionCallback("ended", () -> stage.passInPartition("ended", null));
        PartitionAttempt attempt = PartitionAttempt.current();
        Path target = stage.gates().dir().resolve(Rehearsal.current().tag()).resolve(attempt.partitionName() + ".txt");
        boolean plain = Rehearsal.currentStep()
                .getJobExecution()
                .getJobInstance()
                .getJobName()
                .startsWith("plain");
        return new FlatFileItemWriterBuilder<Integer>()
                .name("statement")
                .resource(plain ? new FileSystemResource(target) : attempt.outputFile(target))
                .headerCallback(file -> file.write("header"))
                .lineAggregator(Object::toString)
                .footerCallback(file -> file.write("footer"))
                .build();
    }

    @Bean
    Step businessTaskletWorker(JobRepository repository, Business business) {
        return new RehearsalAutoConfiguration().taskletWorker(repository, business.transactions(), business.stage());
    }

    record Tree(String tag, String tenant, int branches, int leaves) {}

    record Leaf(int branch, int number) {}

    /** Two levels, with the gates {@code fenced-B-L} and {@code unreported-B-L}. */
    @Bean
    Job businessTreeRehearsal(Partita partita, Business business) {
        return partita.mapReduce("businessTreeRehearsal", Tree.class)
                .transactionManager(business.transactions())
                .split(
                        Integer.class,
                        tree -> IntStream.range(0, tree.branches()).boxed())
                .split(
                        Leaf.class,
                        (branch, task) -> IntStream.range(0, task.parameters().leaves())
                                .mapToObj(number -> new Leaf(branch, number)))
                .map(Long.class, (leaf, task) -> {
                    business.stage().insert(task.parameters().tag(), leaf.branch(), List.of(leaf.number()));
                    business.stage().passAroundCommit(leaf.branch() + "-" + leaf.number());
                    return 1L;
                })
                .reduce(0L, Long::sum)
                .build();
    }

    private static Job job(
            String name, String workerStep, Partita partita, JobRepository repository, Business business) {
        Step work = RehearsalAutoConfiguration.partitioned(partita, workerStep, business.stage())
                .splitStragglers(new ItemSplitter())
                .build();
        return RehearsalAutoConfiguration.job(
                name, work, Integer.MAX_VALUE, repository, business.transactions(), business.stage());
    }
}
