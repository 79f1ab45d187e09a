package dev.partita.system.generated;

import dev.partita.Partita;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.batch.core.configuration.JobRegistry;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Gives a node that is a process of its own the job of any seed. Each node makes the job from the seed by itself. */
@Import(WorkerStepBeans.class)
public class GeneratedJobs {

    /** Spent at each place in a job's code, so that a fault is likely to find the job under way. */
    private static final Duration WORK = Duration.ofMillis(25);

    private static final Pattern NAME = Pattern.compile("generated(\\d+)(-.+)?");

    private record Built(Trial trial, List<Job> jobs) {}

    private final ApplicationContext node;
    private final Map<Long, Built> bySeed = new ConcurrentHashMap<>();

    GeneratedJobs(ApplicationContext node) {
        this.node = node;
    }

    @Bean
    WorkerStepBeans.Trials generatedTrials() {
        return seed -> built(seed).trial();
    }

    @Bean
    JobRegistry jobRegistry() {
        return new MapJobRegistry() {
            @Override
            public Job getJob(String name) {
                Matcher generated = NAME.matcher(name);
                if (!generated.matches()) {
                    return super.getJob(name);
                }
                return built(Long.parseLong(generated.group(1))).jobs().stream()
                        .filter(job -> job.getName().equals(name))
                        .findFirst()
                        .orElseThrow();
            }
        };
    }

    private Built built(long seed) {
        return bySeed.computeIfAbsent(seed, absent -> {
            AggregatorFiles files =
                    new AggregatorFiles(Path.of(node.getEnvironment().getRequiredProperty("rehearsal.gates")));
            Trial trial = new Trial(
                            JobGenerator.generate(seed), (place, arrival) -> LockSupport.parkNanos(WORK.toNanos()))
                    .sendingAggregatorInputTo((step, partitions) -> files.write(seed, step, partitions));
            Platform platform = new Platform(
                    node.getBean(Partita.class),
                    node.getBean(JobRepository.class),
                    node.getBean(RowStores.class).of(seed),
                    node.getBean(JobOperator.class));
            JobAssembler assembler = new JobAssembler(platform, trial);
            assembler.job();
            return new Built(trial, assembler.jobs());
        });
    }
}
