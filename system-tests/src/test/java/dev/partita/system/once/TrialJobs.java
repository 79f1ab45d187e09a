package dev.partita.system.once;

import dev.partita.StepRules;
import dev.partita.internal.springbatch.step.StepServices;
import dev.partita.system.support.JobParts;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Two jobs that run the step of a {@link Trial}: as a partition, and on the manager. */
record TrialJobs(JobParts parts) {

    static DataSource bank;

    @Bean(defaultCandidate = false)
    static DataSource bank() {
        return bank;
    }

    @Bean(defaultCandidate = false)
    static PlatformTransactionManager bankTransactions() {
        return new JdbcTransactionManager(bank);
    }

    /** Its DataSource is no bean. */
    @Bean(defaultCandidate = false)
    static JdbcTemplate archive() {
        return new JdbcTemplate(new DelegatingDataSource(bank));
    }

    @Bean
    static StepRules repeatable() {
        return StepRules.of("repeatable").repeatableWrites();
    }

    @Bean
    static StepRules keyed() {
        return StepRules.of("keyed").itemKey("branch", "seat");
    }

    @Bean
    SmartInitializingSingleton losses(StepServices stepServices) {
        return () -> stepServices.observers().add(Trial::observe);
    }

    /** A run's parameter {@code step} names it, since rules go by the name. */
    @Bean
    @JobScope
    Step trialStep(DataSource ledger) {
        JobExecution job = JobSynchronizationManager.getContext().getJobExecution();
        String name = job.getJobParameters().getString("step", "trial");
        return Trial.of(job)
                .step
                .apply(new Trial.Node(parts.builder(name), parts.repository(), ledger, parts.transactions()));
    }

    @Bean
    Step idle() {
        return parts.tasklet("idle", () -> {});
    }

    @Bean
    Job onWorker() {
        return job(
                "onWorker",
                parts.over("trialStep", 1)
                        .perRun((parameters, step) ->
                                step.gridSize(Math.toIntExact(parameters.getLong("partitions", 1L))))
                        .build());
    }

    @Bean
    Job onManager(@Qualifier("trialStep") Step trialStep) {
        return job("onManager", trialStep);
    }

    private Job job(String name, Step step) {
        return new JobBuilder(name, parts.repository())
                .listener(new JobExecutionListener() {
                    @Override
                    public void beforeJob(JobExecution job) {
                        Trial.of(job).jobListener.beforeJob(job);
                    }

                    @Override
                    public void afterJob(JobExecution job) {
                        Trial.of(job).jobListener.afterJob(job);
                    }
                })
                .start(step)
                .build();
    }
}
