package dev.partita.manager.internal.operator;

import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.repository.Launches;
import dev.partita.manager.internal.launch.EarlierRun;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.RestartParameters;
import dev.partita.manager.internal.launch.RunKeys;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Turns the job executions that a JobOperator creates in the repository into runs. */
public record OperatorLaunches(
        BatchRepository batch,
        Launcher launcher,
        RunKeys keys,
        RestartParameters restartParameters,
        JobCatalog catalog,
        JobRules rules)
        implements Launches {

    @Override
    public boolean covers(String job) {
        return callIs(OperatorCall::makesRun) || catalog.mayBePartitioned(job) || rules.anyFor(job);
    }

    @Override
    public boolean isLaunching() {
        return OperatorCall.launching().isPresent();
    }

    @Override
    public @Nullable JobInstance instanceFor(String job, JobParameters parameters) {
        Optional<Long> toRestart = OperatorCall.launching().flatMap(OperatorCall::executionToRestart);
        if (toRestart.isPresent()) {
            return batch.jobExecution(toRestart.get()).getJobInstance();
        }
        EarlierRun earlier = keys.runToTakeUp(job, chosen(job, parameters));
        return earlier == null ? null : batch.plain().getJobInstance(earlier.id());
    }

    @Override
    public void releaseKeyOf(JobInstance instance) {
        keys.release(instance);
    }

    @Override
    public JobExecution start(String job, JobParameters parameters) {
        JobParameters chosen = chosen(job, parameters);
        return OperatorCall.launch(inTransaction -> launcher.create(job, chosen, chosen, inTransaction));
    }

    @Override
    public JobExecution restart(JobInstance instance, JobParameters parameters, ExecutionContext context) {
        // The launcher's copy of the context may be out of date by now. An instance that an application has created by
        // itself has no execution yet.
        JobExecution last = launcher.lastExecutionOf(instance.getId()).orElseGet(() -> {
            JobExecution none = new JobExecution(0, instance, parameters);
            none.setExecutionContext(context);
            return none;
        });
        JobParameters next = callIs(OperatorCall::isIncremented)
                ? last.getJobParameters()
                : restartParameters.found(last, parameters);
        return OperatorCall.launch(inTransaction -> launcher.createRestart(last, next, inTransaction));
    }

    @Override
    public @Nullable JobExecution lastExecutionForLaunch(JobInstance instance) {
        return isLaunching() ? launcher.lastExecutionOf(instance.getId()).orElse(null) : null;
    }

    private JobParameters chosen(String job, JobParameters parameters) {
        return callIs(OperatorCall::isIncremented) ? keys.afterPurgedRuns(job, parameters) : parameters;
    }

    private static boolean callIs(Predicate<OperatorCall> kind) {
        return OperatorCall.launching().filter(kind).isPresent();
    }
}
