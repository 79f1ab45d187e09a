package dev.partita.manager.internal.view;

import dev.partita.PartitionSelection;
import dev.partita.RunSummary;
import dev.partita.Runs;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.history.AuditTable;
import dev.partita.manager.internal.launch.PartitionControl;
import dev.partita.manager.internal.launch.PartitionQuery;
import dev.partita.manager.internal.launch.Restarts;
import dev.partita.manager.internal.launch.RunControl;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.dao.DataAccessException;

/** The Java interface. Like the REST API, it only passes its calls on to the services in {@code launch}. */
public final class JavaRuns implements Runs {

    private final RunControl runs;
    private final Restarts restarts;
    private final PartitionControl partitions;
    private final RunViews views;
    private final AuditTable audit;

    JavaRuns(RunControl runs, Restarts restarts, PartitionControl partitions, RunViews views, Ledger ledger) {
        this.runs = runs;
        this.restarts = restarts;
        this.partitions = partitions;
        this.views = views;
        this.audit = ledger.audit();
    }

    @Override
    public RunSummary launch(String job, JobParameters parameters) {
        long run = runs.launch(runs.job(job), parameters, id -> {});
        record("launch", run, null);
        return views.ofStarted(run, job);
    }

    @Override
    public RunSummary ensure(String job, JobParameters parameters) {
        long run = restarts.ensure(runs.job(job), parameters);
        record("ensure", run, null);
        return views.ofStarted(run, job);
    }

    @Override
    public RunSummary get(long run) {
        return views.of(runs.run(run));
    }

    @Override
    public void pause(long run) {
        runs.setPaused(run, true);
        record("pause", run, null);
    }

    @Override
    public void resume(long run) {
        runs.setPaused(run, false);
        record("resume", run, null);
    }

    @Override
    public void cap(long run, @Nullable Integer maxConcurrency) {
        runs.setMaxConcurrency(run, maxConcurrency);
        record("cap at " + maxConcurrency, run, null);
    }

    @Override
    public void stop(long run) {
        runs.stop(run);
        record("stop", run, null);
    }

    @Override
    public void restart(long run) {
        restarts.restart(run, job -> new JobParameters());
        record("restart", run, null);
    }

    @Override
    public void restart(long run, JobParameters corrections, String reason) {
        restarts.restart(run, job -> corrections);
        record("restart", run, reason);
    }

    @Override
    public int rerun(long run, PartitionSelection selection, String reason) {
        int count = partitions.rerun(run, selectionOf(selection)).partitions();
        record("rerun " + new TreeMap<>(selection.toQuery()) + " of", run, reason);
        return count;
    }

    @Override
    public int redo(long run, PartitionSelection selection, JobParameters corrections, String reason) {
        int count = partitions
                .redo(run, selectionOf(selection), job -> corrections, reason)
                .partitions();
        record("redo " + new TreeMap<>(selection.toQuery()) + " of", run, reason);
        return count;
    }

    @Override
    public void abandon(long run, String reason) {
        restarts.abandon(run, reason);
        record("abandon", run, reason);
    }

    private static PartitionControl.Selection selectionOf(PartitionSelection selection) {
        Map<String, String> query = selection.toQuery();
        return new PartitionControl.Selection(
                null,
                new PartitionQuery(query.get("status"), query.get("label"), null, null).toFilter(),
                query.get("step"),
                query.get("name"),
                query.containsKey("alone"));
    }

    /** The change has been made, so the caller must not be told that it has failed. */
    private void record(String action, long run, @Nullable String reason) {
        try {
            audit.add(AuditTable.APPLICATION, action + " run " + run, reason);
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(JavaRuns.class)
                    .warn(
                            "Could not record a change of run {}: {}",
                            run,
                            e.getMostSpecificCause().getMessage());
        }
    }
}
