package dev.partita.system.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.StepRules;
import dev.partita.partitioners.FileRangePartitioner;
import dev.partita.partitioners.FileRangeReader;
import dev.partita.partitioners.FileRecord;
import dev.partita.system.rehearsal.Audit;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.TestRun;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.ComposablePointcut;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** An application with scoped beans of Partita's classes, and an aspect on all that Partita and Spring Batch have. */
@Tag("slow")
@Timeout(180)
class AspectsIT {

    private static final Set<String> advised = ConcurrentHashMap.newKeySet();

    static class Jobs {

        /** Spring Boot gives an advisor of this role class proxies, as it does an {@code @Aspect}. */
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor everywhere() {
            return new DefaultPointcutAdvisor(new ComposablePointcut(Jobs::isAdvised), (MethodInterceptor) call -> {
                advised.add(call.getThis().getClass().getSimpleName() + "."
                        + call.getMethod().getName());
                return call.proceed();
            });
        }

        /** It leaves out only those classes of others that a class proxy would break without Partita too. */
        private static boolean isAdvised(Class<?> type) {
            String name = type.getName();
            return (name.startsWith("dev.partita.") && !name.startsWith("dev.partita.system."))
                    || Stream.of(Step.class, Job.class, DataSource.class).anyMatch(kind -> kind.isAssignableFrom(type))
                    || (name.startsWith("org.springframework.batch.") && !Modifier.isFinal(type.getModifiers()))
                    || Proxy.isProxyClass(type);
        }

        @Bean
        @JobScope
        FileRangePartitioner ranges(@Value("#{jobParameters['file']}") String file) {
            return FileRangePartitioner.lines(Path.of(file), 0);
        }

        @Bean
        @StepScope
        FileRangeReader lines(@Value("#{jobParameters['file']}") String file) {
            return new FileRangeReader(Path.of(file));
        }

        @Bean
        Step loadWorker(JobParts parts, FileRangeReader lines) {
            return parts.builder("loadWorker")
                    .<FileRecord, FileRecord>chunk(7)
                    .transactionManager(parts.transactions())
                    .reader(lines)
                    .writer(records -> records.forEach(line -> parts.write(0, (int) line.number() - 1)))
                    .build();
        }

        @Bean
        StepRules loadRules() {
            return StepRules.of("loadWorker");
        }

        @Bean
        Step load(JobParts parts, FileRangePartitioner ranges) {
            return parts.partita()
                    .step("load")
                    .streamingPartitioner("loadWorker", ranges)
                    .gridSize(3)
                    .build();
        }

        @Bean
        Job loadFile(JobParts parts, Step load) {
            return parts.job("loadFile", load);
        }
    }

    @Test
    void theNodesStartAndTheAspectSeesTheApplicationsJob(@TempDir Path folder) throws IOException {
        Path file = Files.write(
                folder.resolve("lines"),
                IntStream.range(0, 100).mapToObj(String::valueOf).toList());
        try (InProcessCluster cluster = new InProcessCluster(JobParts.class, Jobs.class)) {
            cluster.startManager();
            cluster.startWorker("worker-1");

            TestRun own = cluster.launch("loadFile", "file", "file", file.toString());
            TestRun bundled = cluster.launch("drill", "drill", "partitions", 2, "items", 5);

            own.completes();
            bundled.completes();
            assertThat(own.audit(100)).isEqualTo(Audit.exact(100));
            assertThat(bundled.audit(10)).isEqualTo(Audit.exact(10));
        }
        assertThat(advised)
                .contains(
                        "SimpleJob.execute",
                        "PartitionedStep.execute",
                        "ChunkOrientedStep.execute",
                        "FileRangePartitioner.partition",
                        "FileRangeReader.read");
    }
}
