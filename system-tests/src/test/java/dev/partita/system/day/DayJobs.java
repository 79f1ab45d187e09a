package dev.partita.system.day;

import dev.partita.Partita;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.BeanRegistrar;
import org.springframework.beans.factory.BeanRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** Jobs of two partitions, each of which posts one row for its date. A job's days are its history, so each test has its own. */
@Configuration(proxyBeanMethods = false)
@Import(DayJobs.Jobs.class)
public class DayJobs {

    /** Each as {@code job date}. */
    public static final Set<String> FAILING = ConcurrentHashMap.newKeySet();

    static final List<String> NAMES = List.of(
            "ordered",
            "gaps",
            "stopped",
            "late",
            "backfilled",
            "year",
            "unordered",
            "load",
            "close",
            "monthEnd",
            "purged",
            "adopted",
            "operated",
            "scheduled",
            "historic",
            "raced",
            "pooled",
            "shut",
            "reported");

    static class Jobs implements BeanRegistrar {
        @Override
        public void register(BeanRegistry registry, Environment settings) {
            NAMES.forEach(name -> registry.registerBean(
                    name,
                    Job.class,
                    bean -> bean.supplier(beans -> new JobBuilder(name, beans.bean(JobRepository.class))
                            .start(beans.bean(Partita.class)
                                    .step(name + "Step")
                                    .partitioner("dayPost", new SimplePartitioner())
                                    .gridSize(2)
                                    .undo("dayUndo")
                                    .build())
                            .build())));
        }
    }

    public static void createTable(JdbcClient jdbc) {
        jdbc.sql("create table day_posting (id serial, job text, day text, part text)")
                .update();
    }

    @Bean
    Step dayPost(JobRepository repository, PlatformTransactionManager transactions, JdbcClient jdbc) {
        return step("dayPost", repository, transactions, row -> {
            if (FAILING.contains(row.get(0) + " " + row.get(1))) {
                throw new IllegalStateException("No input");
            }
            jdbc.sql("insert into day_posting (job, day, part) values (?, ?, ?)")
                    .params(row)
                    .update();
        });
    }

    @Bean
    Step dayUndo(JobRepository repository, PlatformTransactionManager transactions, JdbcClient jdbc) {
        return step(
                "dayUndo",
                repository,
                transactions,
                row -> jdbc.sql("delete from day_posting where job = ? and day = ? and part = ?")
                        .params(row)
                        .update());
    }

    private static Step step(
            String name,
            JobRepository repository,
            PlatformTransactionManager transactions,
            Consumer<List<String>> work) {
        return new StepBuilder(name, repository)
                .tasklet(
                        (contribution, chunk) -> {
                            StepContext step = chunk.getStepContext();
                            work.accept(List.of(
                                    step.getJobName(),
                                    step.getJobParameters().get("date").toString(),
                                    step.getStepName().replaceFirst(".*:", "")));
                            return RepeatStatus.FINISHED;
                        },
                        transactions)
                .build();
    }
}
