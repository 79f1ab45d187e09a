package dev.partita.system.host;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Runs one job on whatever class path it is given, and says which of the optional libraries it found there. */
@EnableAutoConfiguration
public class BareApplication {

    public static void main(String[] arguments) throws Exception {
        List<String> found = Stream.of(
                        "jakarta.servlet.Servlet",
                        "org.springframework.web.servlet.DispatcherServlet",
                        "org.springframework.security.core.Authentication",
                        "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                        "org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration",
                        "org.thymeleaf.TemplateEngine")
                .filter(name -> ClassUtils.isPresent(name, null))
                .toList();
        try (ConfigurableApplicationContext context = SpringApplication.run(BareApplication.class, arguments)) {
            JobExecution run = context.getBean(JobOperator.class)
                    .start(
                            context.getBean("drill", Job.class),
                            new JobParametersBuilder()
                                    .addString("tag", "bare")
                                    .addLong("partitions", 4L)
                                    .addLong("items", 5L)
                                    .toJobParameters());
            System.out.println(run.getStatus() + " with " + found);
        }
    }
}
