package dev.partita.manager.internal.operator;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.StockInstances;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.StartupLaunches;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Turns the job executions that a JobOperator creates in the repository into runs. */
public record OperatorLaunches(
        Ledger ledger,
        BatchRepository batch,
        Launcher launcher,
        JobCatalog catalog,
        StockInstances stock,
        StartupLaunches startup)
        implements Launches {

    @Override
    public boolean covers(String job) {
        return OperatorCall.parent().isPresent() || catalog.mayBePartitioned(job);
    }

    @Override
    public JobExecution start(String job, JobParameters parameters) {
        return launched(launcher.startRun(job, parameters, this::linkToParent));
    }

    @Override
    public JobExecution restart(JobInstance instance, JobParameters parameters, ExecutionContext context) {
        return launched(launcher.restartRun(instance, parameters, context, this::linkToParent));
    }

    @Override
    public @Nullable JobExecution lastExecutionForLaunch(JobInstance instance) {
        return OperatorCall.isLaunching()
                ? ledger.runs()
                        .find(instance.getId())
                        .map(run -> batch.jobExecution(run.jobExecutionId()))
                        .or(() -> stock.lastExecutionOf(instance.getId()))
                        .orElse(null)
                : null;
    }

    private void linkToParent(long run) {
        OperatorCall.parent().ifPresent(parent -> parent.launches(run, ledger));
    }

    private JobExecution launched(OwnedRun run) {
        OperatorCall.launched(run);
        if (startup.isRunnerThread()) {
            startup.add(run.token().run());
        }
        return run.execution();
    }
}
