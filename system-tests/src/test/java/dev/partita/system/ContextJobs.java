package dev.partita.system;

import static dev.partita.system.support.JobParts.failOnce;
import static dev.partita.system.support.JobParts.number;
import static dev.partita.system.support.JobParts.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.PartitionAttempt;
import dev.partita.system.support.JobParts;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

/** The jobs with which {@link WorkerStepIT} looks at what a step is given. */
class ContextJobs {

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
                "earlier", () -> step().getJobExecution().getExecutionContext().putString("whom", "world"));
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
                parts.over("noteKey", 2).retries(1).retryInterval(Duration.ZERO).build());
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
                        .result(whole -> Map.of("exit", whole.getExitStatus().getExitCode()))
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
