package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;

/**
 * What an operator can do to a run. Any manager accepts the request and stores it in the ledger, where the owner reads
 * it.
 */
public final class RunControl {

    private final Ledger ledger;
    private final BatchRepository batch;
    private final JobCatalog catalog;
    private final Launcher launcher;
    private final OwnedRuns owned;
    private final StockInstances stock;

    RunControl(
            Ledger ledger,
            BatchRepository batch,
            JobCatalog catalog,
            Launcher launcher,
            OwnedRuns owned,
            StockInstances stock) {
        this.ledger = ledger;
        this.batch = batch;
        this.catalog = catalog;
        this.launcher = launcher;
        this.owned = owned;
        this.stock = stock;
    }

    public Run run(long id) {
        return ledger.runs().find(id).orElseThrow(() -> Refusal.notFound("There is no run " + id));
    }

    public Job job(String name) {
        return catalog.find(name)
                .orElseThrow(() -> Refusal.notFound("This manager has no job '%s'. It has: %s"
                        .formatted(
                                name, catalog.all().stream().map(Job::getName).toList())));
    }

    /** Returns the new run's id. */
    public long launch(Job job, Map<String, ?> values) {
        return launch(job, values, id -> {});
    }

    /** @param alongside gets the run's id in the launch's transaction, and undoes the launch by throwing */
    public long launch(Job job, Map<String, ?> values, LongConsumer alongside) {
        OwnedRun run = launcher.startRun(job.getName(), LaunchParameters.of(job, values, batch), alongside);
        owned.execute(job, run);
        return run.token().run();
    }

    /** Refuses parameters that no later launch could accept. */
    public void checkForLaterLaunch(Job job, Map<String, ?> values) {
        LaunchParameters.checkForLaterLaunch(job, values, batch);
    }

    /** Returns the run's job. It also takes the id of a job instance that ran without Partita, which then becomes a run. */
    public Job restart(long id) {
        return stock.lastExecutionOf(id).map(this::restartStock).orElseGet(() -> {
            Run run = run(id);
            return restart(requireRestartable(run), batch.jobExecution(run.jobExecutionId()));
        });
    }

    private Job restartStock(JobExecution last) {
        Job job = job(last.getJobInstance().getJobName());
        if (StockInstances.isOver(last) || !job.isRestartable()) {
            throw Refusal.conflict("Job instance %d is %s, and cannot be restarted"
                    .formatted(last.getJobInstance().getId(), last.getStatus()));
        }
        return restart(job, last);
    }

    private Job restart(Job job, JobExecution last) {
        owned.execute(
                job,
                launcher.restartRun(
                        last.getJobInstance(), last.getJobParameters(), last.getExecutionContext(), id -> {}));
        return job;
    }

    public void stop(long id) {
        require(requestStop(id), id, "only a run that is going can be stopped");
    }

    public void setPaused(long id, boolean paused) {
        require(ledger.runs().setPaused(id, paused), id, "only a STARTED run can be paused or resumed");
        owned.refresh();
    }

    /** Overrides the max-concurrency of the run's steps. Null restores the steps' own settings. */
    public void setMaxConcurrency(long id, @Nullable Integer cap) {
        if (cap != null && cap < 1) {
            throw Refusal.invalid("maxConcurrency is %d, but must be 1 or more".formatted(cap));
        }
        require(ledger.runs().setMaxConcurrency(id, cap), id, "it has nothing left to run");
        owned.refresh();
    }

    public boolean requestStop(long id) {
        boolean going = ledger.runs().requestStop(id);
        if (going) {
            ledger.steps().children(id).forEach(this::requestStop);
        }
        owned.refresh();
        return going;
    }

    /** Returns the run that a job execution belongs to, if the run has not ended or been restarted since. */
    public Optional<Long> activeRunOf(long jobExecution) {
        return Optional.ofNullable(batch.jobExecutions().getJobExecution(jobExecution))
                .flatMap(execution ->
                        ledger.runs().find(execution.getJobInstance().getId()))
                .filter(run ->
                        run.endedAt() == null && jobExecution >= run.token().launch())
                .map(Run::id);
    }

    Job requireRestartable(Run run) {
        require(
                run.status() == BatchStatus.FAILED || run.status() == BatchStatus.STOPPED,
                run.id(),
                "only a FAILED or STOPPED run can be restarted");
        Job job = job(run.job());
        require(job.isRestartable(), run.id(), "its job prevents restarts");
        require(
                batch.jobExecution(run.jobExecutionId()).getStatus() != BatchStatus.ABANDONED,
                run.id(),
                "it has been abandoned");
        return job;
    }

    private void require(boolean granted, long id, String rule) {
        if (!granted) {
            throw Refusal.conflict("Run %d is %s, and %s".formatted(id, run(id).status(), rule));
        }
    }
}
