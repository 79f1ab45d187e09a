package dev.partita.manager.internal.standalone;

import dev.partita.internal.standalone.Standalone;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.batch.autoconfigure.JobLauncherApplicationRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** The main class of {@code partita-manager-exec.jar}. */
@EnableAutoConfiguration
@Import({StoredSessions.class, ProviderLogins.class})
public final class ManagerApplication {

    private static final String JOB = "spring.batch.job.name";

    private ManagerApplication() {}

    public static void main(String[] arguments) throws IOException {
        ConfigurableApplicationContext application = Standalone.run(
                List.of(ManagerApplication.class),
                Map.of(
                        "spring.application.name",
                        "partita-manager",
                        "partita.worker.enabled",
                        "false",
                        "spring.datasource.hikari.maximum-pool-size",
                        "20"),
                arguments);
        if (application.getEnvironment().containsProperty(JOB)) {
            System.exit(SpringApplication.exit(application));
        }
    }

    /** Boot's own is switched off in this jar, which has many jobs and is usually given none to run. */
    @Bean
    @ConditionalOnProperty(JOB)
    static JobLauncherApplicationRunner namedJobRunner(JobOperator operator, Environment settings) {
        JobLauncherApplicationRunner runner = new JobLauncherApplicationRunner(operator);
        runner.setJobName(settings.getRequiredProperty(JOB));
        return runner;
    }
}
