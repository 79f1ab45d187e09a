package dev.partita.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.Runs;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.internal.springbatch.step.StepServices;
import dev.partita.internal.step.PlanRunner;
import java.time.Duration;
import java.util.List;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.Assert;

/** Runs the jobs of a test that has {@link AutoConfigurePartita}, one at a time, and can lose their nodes. */
public final class PartitaTester {

    private static final Duration POLL = Duration.ofMillis(20);

    private final RunTable runTable;
    private final PlanTable plans;
    private final PartitionSearch search;
    private final AttemptTable.Claimant worker;
    private final JobOperator operator;
    private final Launches launches;
    private final Runs runs;
    private final JobRepository repository;
    private final StepServices stepServices;
    private final Takeovers takeovers;
    private long preparations;

    PartitaTester(ListableBeanFactory beans) {
        requireRole(beans, PlanRunner.class, "manager");
        requireRole(beans, AttemptTable.Claimant.class, "worker");
        this.runTable = beans.getBean(RunTable.class);
        this.plans = beans.getBean(PlanTable.class);
        this.search = beans.getBean(PartitionSearch.class);
        this.worker = beans.getBean(AttemptTable.Claimant.class);
        this.operator = beans.getBean(JobOperator.class);
        this.launches = beans.getBean(Launches.class);
        this.runs = beans.getBean(Runs.class);
        this.repository = beans.getBean(JobRepository.class);
        this.stepServices = beans.getBean(StepServices.class);
        this.takeovers = new Takeovers(beans.getBean(AttemptTable.class), worker.node());
    }

    /**
     * Starts the job on this thread with the application's {@link JobOperator}, and waits until the run has ended, in
     * whatever status. The parameters of a run that has failed restart it.
     *
     * @param losses the workers to lose on the way, each once
     * @throws AssertionError if one of the losses did not happen, or if the job needs a worker step or a pool that the
     *     application does not have
     * @throws JobExecutionException if the operator refuses the launch
     */
    public synchronized JobExecution run(Job job, JobParameters parameters, WorkerLoss... losses)
            throws JobExecutionException, InterruptedException {
        WorkerLossInjector injector = new WorkerLossInjector(search, takeovers, List.of(losses));
        stepServices.observers().add(injector);
        try {
            JobExecution execution = runToEnd(() -> operator.start(job, parameters));
            injector.settle("It ended as %s, with the failures %s."
                    .formatted(execution.getStatus(), execution.getAllFailureExceptions()));
            return execution;
        } finally {
            stepServices.observers().remove(injector);
            injector.thaw();
        }
    }

    /**
     * Runs the job once undisturbed, and then once for each point at which a worker or the manager can be lost, with that
     * node killed there. Each run must complete by itself, with the same exit code and the same outputs.
     *
     * <p>Each commit adds two runs, so give the job little data: two partitions of three chunks will do.
     *
     * @param preparation is called before each run
     * @return a description of each point
     * @throws AssertionError at the first point where the job goes wrong, naming the point and the difference
     * @throws Exception whatever the preparation, the launch or the reading of an output throws
     */
    public synchronized List<String> assertSurvivesEveryLoss(Job job, Preparation preparation, JobOutput... outputs)
            throws Exception {
        Assert.notEmpty(
                outputs,
                "Name at least one table or file to compare, such as JobOutput.table(dataSource, \"payment\")");
        return new LossProof(
                        job.getName(),
                        killer -> runUnder(killer, job, preparation.prepare(++preparations)),
                        takeovers,
                        List.of(outputs))
                .run();
    }

    private LossProof.End runUnder(NodeKiller killer, Job job, JobParameters parameters)
            throws JobExecutionException, InterruptedException {
        stepServices.observers().add(killer);
        try {
            // The operator leaves some jobs to plain Spring Batch, which takes nothing over.
            JobExecution execution = runToEnd(
                    () -> launches.covers(job.getName()) ? operator.start(job, parameters) : launch(job, parameters));
            killer.awaitSteps();
            // With an asynchronous operator, the execution may be that of a manager which has been lost since.
            Run run = runTable.find(execution.getJobInstance().getId()).orElse(null);
            JobExecution last =
                    run == null ? execution : requireNonNull(repository.getJobExecution(run.jobExecutionId()));
            // The proof runs the same day again and again.
            launches.releaseKeyOf(execution.getJobInstance());
            return new LossProof.End(
                    last.getStatus(),
                    last.getExitStatus().getExitCode(),
                    run == null ? execution.getAllFailureExceptions().toString() : requireNonNullElse(run.error(), ""));
        } finally {
            stepServices.observers().remove(killer);
        }
    }

    private interface Start {
        JobExecution get() throws JobExecutionException;
    }

    private JobExecution runToEnd(Start start) throws JobExecutionException, InterruptedException {
        try (RunWatch watch = new RunWatch(plans, runTable, worker)) {
            JobExecution execution = start.get();
            while (isGoing(execution)) {
                Thread.sleep(POLL.toMillis());
            }
            watch.check();
            return execution;
        }
    }

    /** Launches it as the console does. */
    private JobExecution launch(Job job, JobParameters parameters) {
        Run run = runTable.find(runs.launch(job.getName(), parameters).id()).orElseThrow();
        return requireNonNull(repository.getJobExecution(run.jobExecutionId()));
    }

    /** A job without a partitioned step has no run in the ledger. */
    private boolean isGoing(JobExecution execution) {
        return runTable.find(execution.getJobInstance().getId())
                .map(run -> run.endedAt() == null)
                .orElseGet(execution::isRunning);
    }

    private static void requireRole(ListableBeanFactory beans, Class<?> sign, String role) {
        if (beans.getBeanNamesForType(sign).length == 0) {
            throw new IllegalStateException(
                    "The test's application is no %1$s. Add dev.partita:partita-%1$s, in test scope at least, and use @SpringBootTest."
                            .formatted(role));
        }
    }
}
