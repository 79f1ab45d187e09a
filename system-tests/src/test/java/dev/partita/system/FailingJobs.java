package dev.partita.system;

import static dev.partita.system.support.JobParts.failOnce;
import static dev.partita.system.support.JobParts.firstTime;
import static dev.partita.system.support.JobParts.number;

import dev.partita.system.support.JobParts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.context.annotation.Bean;
import org.springframework.core.retry.RetryPolicy;

/** The jobs with which {@link WorkerStepIT} makes steps fail or stop. */
class FailingJobs {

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
                .retryPolicy(
                        RetryPolicy.builder().maxRetries(2).delay(Duration.ZERO).build())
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
            public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws InterruptedException {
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
        return parts.builder("giveUp").tasklet(tasklet, parts.transactions()).build();
    }
}
