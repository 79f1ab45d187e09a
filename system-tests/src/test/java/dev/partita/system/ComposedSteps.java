package dev.partita.system;

import dev.partita.ContextPropagator;
import dev.partita.PartitionAttempt;
import dev.partita.jakarta.internal.xml.Scope;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.MDC;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.listener.ExecutionContextPromotionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** The jobs of {@link ComposedStepsIT}. */
record ComposedSteps(
        JobParts parts, @Value("${rehearsal.gates}") String gates) {

    static final int ITEMS = 30;

    static final Map<String, PartitionAttempt> attempts = new ConcurrentHashMap<>();
    private static final Map<String, List<String>> notes = new ConcurrentHashMap<>();

    static List<String> notes(String tag) {
        return notes.computeIfAbsent(tag, absent -> new CopyOnWriteArrayList<>());
    }

    @Bean
    static ContextPropagator tenant() {
        return new ContextPropagator() {
            @Override
            public Map<String, String> capture(String job, JobParameters parameters) {
                return Map.of("tenant", "tenant of " + job);
            }

            @Override
            public Scope restore(Map<String, String> values) {
                return MDC.putCloseable("tenant", values.get("tenant"))::close;
            }
        };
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
        JobExecutionDecider byStatus =
                (job, last) -> new FlowExecutionStatus(last.getStatus().name());
        Step recovery = chunks("first", 0, numbers).build();
        return flowStep(
                "onFailure",
                new FlowBuilder<Flow>("branches")
                        .start(failing)
                        .on("*")
                        .to(byStatus)
                        .on("FAILED")
                        .to(recovery)
                        .on("FAILED")
                        .to(parts.tasklet("alarm", () -> note("alarm")))
                        .from(recovery)
                        .on("COMPLETED")
                        .end()
                        .from(byStatus)
                        .on("*")
                        .end()
                        .build());
    }

    @Bean
    Job givingOnAWorker() {
        return parts.job("givingOnAWorker", parts.over("giveAndTake", 1).build());
    }

    @Bean
    Job givingOnTheManager() {
        return parts.job("givingOnTheManager", give(), take());
    }

    @Bean
    Step giveAndTake() {
        return flowStep(
                "giveAndTake",
                new FlowBuilder<Flow>("gift").start(give()).next(take()).build());
    }

    private Step give() {
        Tasklet give = parts.once(() -> {
            note("give");
            step().getJobExecution().getExecutionContext().putString("gift", "a gift");
        });
        return parts.builder("give")
                .listener(gateAfter("give"))
                .tasklet(give, parts.transactions())
                .build();
    }

    private Step take() {
        return parts.tasklet(
                "take",
                () -> note("take sees "
                        + step().getJobExecution().getExecutionContext().get("gift")));
    }

    @Bean
    Job looping() {
        return parts.job(
                "looping",
                parts.over("loop", 1).retries(1).retryInterval(Duration.ZERO).build());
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
                .listener(gateAfter(name))
                .<Integer, Integer>chunk(10)
                .transactionManager(parts.transactions())
                .reader(numbers)
                .writer(writer(name, partition));
    }

    private StepExecutionListener gateAfter(String name) {
        return new StepExecutionListener() {
            @Override
            public ExitStatus afterStep(StepExecution step) {
                pass("after-" + name);
                return null;
            }
        };
    }

    private ItemWriter<Integer> writer(String name, int partition) {
        return chunk -> chunk.forEach(item -> {
            attempts.put(JobParts.tag(), PartitionAttempt.current());
            parts.write(partition, item);
            pass(name + "-" + item);
        });
    }

    private Integer noteThread(Integer item) {
        note(MDC.get("tenant") + " on " + Thread.currentThread().getName());
        return item;
    }

    private void pass(String point) {
        new Gates(Path.of(gates)).pass(JobParts.tag(), point, "worker");
    }

    private static StepExecution step() {
        return JobParts.step();
    }

    private static void note(String what) {
        notes(JobParts.tag()).add(what);
    }
}
