package dev.partita.system.generated;

import dev.partita.Partita;
import org.springframework.batch.core.configuration.annotation.JobScope;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * A worker lists its steps when it starts. So it has a fixed number of job-scoped beans, and each builds the worker
 * step that the run's seed has under its name.
 */
@Import(RowStores.class)
record WorkerStepBeans(Partita partita, JobRepository repository, RowStores rows, Trials trials) {

    static final int COUNT = 4;

    /** Finds the trials that are running on Partita. */
    interface Trials {
        Trial of(long seed);
    }

    static String name(int index) {
        return "generatedWorker" + index;
    }

    @Bean
    @JobScope
    Step generatedWorker0() {
        return build(name(0));
    }

    @Bean
    @JobScope
    Step generatedWorker1() {
        return build(name(1));
    }

    @Bean
    @JobScope
    Step generatedWorker2() {
        return build(name(2));
    }

    @Bean
    @JobScope
    Step generatedWorker3() {
        return build(name(3));
    }

    private Step build(String bean) {
        Trial trial = trials.of(JobSynchronizationManager.getContext()
                .getJobExecution()
                .getJobParameters()
                .getLong(JobAssembler.SEED));
        Trial.WorkerStep step = trial.workerStep(bean);
        Platform platform =
                new Platform(partita, repository, rows.of(trial.job().seed()), null);
        return new JobAssembler(platform, trial).step(step.spec(), step.scope());
    }
}
