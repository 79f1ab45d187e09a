package dev.partita.system.launch;

import dev.partita.ContextPropagator;
import dev.partita.Partita;
import dev.partita.jakarta.internal.xml.Scope;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.slf4j.MDC;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.JobOperatorFactoryBean;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.util.Assert;

/** An application with a tenant on its threads, and a job that notes which tenant each of its parts sees. */
final class Tenancy {

    static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    static final Queue<Sighting> sightings = new ConcurrentLinkedQueue<>();
    static final Queue<String> leaks = new ConcurrentLinkedQueue<>();

    record Sighting(String tag, String place, String tenant, String mdc) {}

    private Tenancy() {}

    private static void note(String tag, String place) {
        sightings.add(new Sighting(tag, place, TENANT.get(), MDC.get("job")));
    }

    private static void note(String place) {
        note(JobParts.tag(), place);
    }

    record Tenants(String node) implements ContextPropagator {

        @Override
        public Map<String, String> capture(String job, JobParameters parameters) {
            String tenant = TENANT.get() != null ? TENANT.get() : parameters.getString("tenant");
            Assert.isTrue(!tenant.equals("uncapturable"), "No such tenant");
            return Map.of("tenant", tenant.equals("huge") ? "x".repeat(9_000) : tenant);
        }

        @Override
        public Scope restore(Map<String, String> values) {
            Assert.isTrue(!values.get("tenant").equals("unknown to " + node), "No such tenant");
            String before = TENANT.get();
            TENANT.set(values.get("tenant"));
            return () -> TENANT.set(before);
        }
    }

    record Logs() implements ContextPropagator {

        @Override
        public Map<String, String> capture(String job, JobParameters parameters) {
            return Map.of("job", job);
        }

        @Override
        public Scope restore(Map<String, String> values) {
            if (MDC.get("job") != null) {
                leaks.add(Thread.currentThread().getName());
            }
            return MDC.putCloseable("job", values.get("job"))::close;
        }
    }

    static class Application {

        @Bean
        @Order(1)
        ContextPropagator logs() {
            return new Logs();
        }

        @Bean
        ContextPropagator tenantPropagator(@Value("${partita.worker.name}") String node) {
            return new Tenants(node);
        }

        @Bean
        JobOperatorFactoryBean asyncOperator(JobRepository repository) {
            return operator(repository, new SimpleAsyncTaskExecutor());
        }

        @Bean
        JobOperatorFactoryBean fullOperator(JobRepository repository) {
            return operator(repository, task -> {
                throw new TaskRejectedException("No room");
            });
        }

        private static JobOperatorFactoryBean operator(JobRepository repository, TaskExecutor executor) {
            JobOperatorFactoryBean operator = new JobOperatorFactoryBean();
            operator.setJobRepository(repository);
            operator.setTaskExecutor(executor);
            return operator;
        }

        /** One thread for all runs, so that a context left on it would show. */
        @Bean
        ExecutorService flowThread() {
            return Executors.newSingleThreadExecutor();
        }

        @Bean
        Job tenantsJob(JobParts parts, ExecutorService flowThread) {
            Step parallel = parts.builder("parallel")
                    .listener(new StepExecutionListener() {
                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            note("afterStep");
                            return step.getExitStatus();
                        }
                    })
                    .tasklet(parts.once(() -> note("parallel")), parts.transactions())
                    .build();
            Flow split = new FlowBuilder<Flow>("split")
                    .split(flowThread::execute)
                    .add(new FlowBuilder<Flow>("branch").start(parallel).build())
                    .build();
            Step partitioned = parts.partita()
                    .step("perTenant")
                    .partitioner("tenantWorker", gridSize -> {
                        note("partitioner");
                        return JobParts.numbered(20);
                    })
                    .aggregator((whole, partitions) -> note("aggregator"))
                    .build();
            return new JobBuilder("tenants", parts.repository())
                    .listener(new JobExecutionListener() {
                        @Override
                        public void beforeJob(JobExecution job) {
                            note(job.getJobParameters().getString("tag"), "beforeJob");
                        }

                        @Override
                        public void afterJob(JobExecution job) {
                            note(job.getJobParameters().getString("tag"), "afterJob");
                        }
                    })
                    .start(split)
                    .next(parts.tasklet("local", () -> note("local")))
                    .next(partitioned)
                    .end()
                    .build();
        }

        record Tagged(String tag) {}

        @Bean
        Job tenantsSum(Partita partita) {
            return partita.mapReduce("tenantsSum", Tagged.class)
                    .split(Integer.class, run -> Stream.of(1, 2))
                    .map(Integer.class, (number, task) -> {
                        note("map");
                        return number;
                    })
                    .reduce(0, (sum, number) -> {
                        note("reduce");
                        return sum + number;
                    })
                    .build();
        }

        @Bean
        Step tenantWorker(JobParts parts, @Value("${rehearsal.gates}") String folder) {
            Gates gates = new Gates(Path.of(folder));
            return parts.tasklet("tenantWorker", () -> {
                note("partition");
                gates.pass(JobParts.tag(), "partition-" + JobParts.number(), "worker");
            });
        }
    }
}
