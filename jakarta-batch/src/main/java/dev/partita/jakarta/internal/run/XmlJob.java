package dev.partita.jakarta.internal.run;

import dev.partita.Partita;
import dev.partita.jakarta.internal.xml.JobXml;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.builder.SimpleJobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.transaction.PlatformTransactionManager;

/** Builds the Spring Batch job and steps that a job XML file stands for. */
public record XmlJob(JobKit kit, Partita partita, JobRepository repository, PlatformTransactionManager transactions) {

    public Job job() {
        JobBuilder builder = new JobBuilder(kit.xml().id(), repository).listener(new JobLifecycle(kit, repository));
        if (!kit.xml().restartable()) {
            builder.preventRestart();
        }
        SimpleJobBuilder sequence = new SimpleJobBuilder(builder);
        for (JobXml.StepXml step : kit.xml().steps()) {
            sequence.next(step.partition() == null ? work(step.id(), step) : partitioned(step));
        }
        return sequence.build();
    }

    public Step workerStep(JobXml.StepXml step) {
        return work(kit.xml().workerStepName(step), step);
    }

    private Step work(String name, JobXml.StepXml step) {
        return new StepBuilder(name, repository)
                .listener(StepRun.listener(execution -> new WorkRun(kit, step, execution)))
                .allowStartIfComplete(step.allowStartIfComplete())
                .startLimit(startLimit(step))
                .tasklet(
                        step.work() instanceof JobXml.BatchletXml ? new WorkTasklet.Stoppable() : new WorkTasklet(),
                        transactions)
                .exceptionHandler((repeat, thrown) ->
                        StepRun.current(WorkRun.class).orElseThrow().handle(thrown))
                .build();
    }

    private Step partitioned(JobXml.StepXml step) {
        return MappedPlan.install(
                        partita.step(step.id()),
                        kit.xml().workerStepName(step),
                        () -> run().plan(),
                        () -> run().rollBackEarlierPlan())
                .listener(StepRun.listener(execution -> new PartitionedRun(kit, step, execution)))
                .aggregator((execution, partitions) -> run().aggregate(partitions))
                .result(execution -> run().result())
                .allowStartIfComplete(step.allowStartIfComplete())
                .startLimit(startLimit(step))
                .build();
    }

    private static PartitionedRun run() {
        return StepRun.current(PartitionedRun.class).orElseThrow();
    }

    private static int startLimit(JobXml.StepXml step) {
        return step.startLimit() == 0 ? Integer.MAX_VALUE : step.startLimit();
    }
}
