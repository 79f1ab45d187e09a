package dev.partita.system;

import static dev.partita.system.support.JobParts.firstTime;
import static dev.partita.system.support.JobParts.numbersBelow;
import static dev.partita.system.support.JobParts.step;
import static dev.partita.system.support.JobParts.stepScoped;
import static dev.partita.system.support.JobParts.tag;

import dev.partita.CurrentStep;
import dev.partita.FileWait;
import dev.partita.StepRules;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The jobs of {@link StepsIT}. */
@Import(JobParts.class)
class StepJobs {

    private final JobParts parts;
    private final Gates gates;

    StepJobs(JobParts parts, @Value("${rehearsal.gates}") Path gates) {
        this.parts = parts;
        this.gates = new Gates(gates);
    }

    @Bean
    Step post() {
        return chunks("post").writer(items -> waitAt("post", "the bank")).build();
    }

    @Bean
    Job nightlyClose() {
        FileWait trailer = FileWait.until(file -> {
            parts.jdbc().sql("select 1").query(Integer.class).single();
            return Files.readString(file).endsWith("END");
        });
        return parts.job(
                "nightlyClose",
                parts.over("post", 2).build(),
                FileWait.step("awaitRates", parts.repository(), StepJobs::file, Duration.ofHours(1), trailer),
                chunks("copy")
                        .writer(items -> {
                            if (items.getItems().contains(10)) {
                                gates.pass(tag(), "copy", "manager");
                            }
                        })
                        .build(),
                parts.tasklet("reconcile", () -> waitAt("reconcile", "the ledger")),
                parts.tasklet("publish", () -> {}));
    }

    @Bean
    Job hasty() {
        FileWait marker = FileWait.untilMarker(file -> Path.of(file + ".done"));
        return parts.job(
                "hasty", FileWait.step("await", parts.repository(), StepJobs::file, Duration.ofMillis(600), marker));
    }

    @Bean
    Step skipping() {
        return chunks("skipping")
                .processor(item -> {
                    if (item >= 12) {
                        throw new IllegalArgumentException("Bad item " + item);
                    }
                    return item;
                })
                .writer(items -> {})
                .faultTolerant()
                .skip(IllegalArgumentException.class)
                .skipLimit(2)
                .build();
    }

    @Bean
    Job skipsOnManager(Step skipping) {
        return parts.job("skipsOnManager", skipping);
    }

    @Bean
    Job skipsOnWorker() {
        return parts.job("skipsOnWorker", parts.over("skipping", 1).build());
    }

    @Bean
    StepRules rebuildRules() {
        return StepRules.of("rebuild").input(StepRules.Input.CLEARED_ON_RESTART);
    }

    /** Its reader saves no position, so a restart starts over. */
    @Bean
    @SuppressWarnings("unchecked")
    Job rebuilding() {
        ItemReader<Integer> numbers = stepScoped(ItemReader.class, () -> new ListItemReader<>(List.of(1, 2, 3)));
        return parts.job(
                "rebuilding",
                parts.builder("rebuild")
                        .<Integer, Integer>chunk(2)
                        .transactionManager(parts.transactions())
                        .reader(numbers)
                        .writer(items -> {
                            if (items.size() == 1) {
                                JobParts.failOnce("rebuild");
                            }
                        })
                        .build());
    }

    /** Goes round twice, and then a listener fails its check. */
    @Bean
    Job looping() {
        Step round = parts.tasklet(
                "round",
                () -> step().setExitStatus(firstTime("round") ? new ExitStatus("MORE") : ExitStatus.COMPLETED));
        Step check = parts.builder("check")
                .tasklet(parts.once(() -> {}), parts.transactions())
                .listener(new StepExecutionListener() {
                    @Override
                    public ExitStatus afterStep(StepExecution step) {
                        return ExitStatus.FAILED.addExitDescription("Off by 0.01");
                    }
                })
                .build();
        Flow inner = new FlowBuilder<Flow>("inner")
                .start(parts.tasklet("send", () -> {}))
                .build();
        return new JobBuilder("looping", parts.repository())
                .start(round)
                .on("MORE")
                .to(round)
                .from(round)
                .on("COMPLETED")
                .to(check)
                .next(parts.builder("deliver").flow(inner).build())
                .end()
                .build();
    }

    @SuppressWarnings("unchecked")
    private ChunkOrientedStepBuilder<Integer, Integer> chunks(String name) {
        ItemStreamReader<Integer> numbers = stepScoped(ItemStreamReader.class, () -> numbersBelow(25));
        return parts.builder(name)
                .<Integer, Integer>chunk(10)
                .transactionManager(parts.transactions())
                .reader(numbers);
    }

    private void waitAt(String gate, String what) {
        CurrentStep.waitsFor(what);
        gates.pass(tag(), gate, "node");
    }

    private static Path file(JobParameters parameters) {
        return Path.of(parameters.getString("file"));
    }
}
