package dev.partita.system.launch;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A program that starts two runs from {@code main}, with no runner, and exits with 0 if the second completes. */
public final class OwnMain {

    private OwnMain() {}

    public static void main(String[] arguments) throws JobExecutionException {
        JobExecution outcome;
        try (ConfigurableApplicationContext application =
                SpringApplication.run(RunAndExitIT.Application.class, arguments)) {
            String tag = application.getEnvironment().getRequiredProperty("tag");
            start(application, "before-" + tag);
            outcome = start(application, tag);
        }
        System.exit(outcome.getStatus() == BatchStatus.COMPLETED ? 0 : 1);
    }

    private static JobExecution start(ConfigurableApplicationContext application, String tag)
            throws JobExecutionException {
        return application
                .getBean(JobOperator.class)
                .start(
                        application.getBean("chunkRehearsal", Job.class),
                        new JobParametersBuilder()
                                .addString("tag", tag)
                                .addLong("partitions", 2L)
                                .addLong("items", 30L)
                                .toJobParameters());
    }
}
