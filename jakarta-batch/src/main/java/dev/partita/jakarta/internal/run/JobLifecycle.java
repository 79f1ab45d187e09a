package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.partita.jakarta.internal.artifact.Surroundings;
import jakarta.batch.api.listener.JobListener;
import jakarta.batch.operations.JobRestartException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;

/** Gives a job execution its {@link JobContext}, calls the job's listeners, and sets its exit status. */
record JobLifecycle(JobKit kit, JobRepository repository) implements JobExecutionListener {

    private static final String ATTRIBUTE = JobLifecycle.class.getName();

    private static final ThreadLocal<@Nullable RunningJob> BRANCH = new ThreadLocal<>();

    private record Begun(RunningJob job, List<JobListener> listeners) {}

    static RunningJob currentJob() {
        return requireNonNullElseGet(
                BRANCH.get(), () -> requireNonNull(current()).job());
    }

    /** Runs a flow of a split on a thread of its own. */
    static void startBranch(Runnable flow) {
        JobExecution execution =
                requireNonNull(JobSynchronizationManager.getContext()).getJobExecution();
        RunningJob branch = new RunningJob(currentJob());
        Runnable inScope = () -> {
            JobSynchronizationManager.register(execution);
            BRANCH.set(branch);
            try {
                flow.run();
            } finally {
                JobSynchronizationManager.close();
            }
        };
        new Thread(inScope, "partita-jakarta-split").start();
    }

    private static @Nullable Begun current() {
        return (Begun) requireNonNull(JobSynchronizationManager.getContext()).getAttribute(ATTRIBUTE);
    }

    @Override
    public void beforeJob(JobExecution execution) {
        RunningJob job = RunningJob.onManager(kit.xml(), execution);
        if (RunningJob.restartsBefore(execution) > 0 && !kit.xml().restartable().flag(job.scope())) {
            throw new JobRestartException("Job '%s' is not restartable with these parameters"
                    .formatted(kit.xml().id()));
        }
        List<JobListener> listeners = kit.xml().listeners().stream()
                .map(ref -> kit.artifacts().create(ref, JobListener.class, new Surroundings(job.scope(), job, null)))
                .toList();
        requireNonNull(JobSynchronizationManager.getContext()).setAttribute(ATTRIBUTE, new Begun(job, listeners));
        listeners.forEach(listener -> Calls.run(listener::beforeJob));
    }

    @Override
    public void afterJob(JobExecution execution) {
        Begun begun = current();
        if (begun == null) {
            return;
        }
        for (JobListener listener : begun.listeners()) {
            try {
                listener.afterJob();
            } catch (Exception | AssertionError | LinkageError e) {
                execution.setStatus(BatchStatus.FAILED);
                execution.addFailureException(e);
            }
        }
        String chosen = begun.job().getExitStatus();
        execution.setExitStatus(execution
                .getExitStatus()
                .replaceExitCode(
                        requireNonNullElse(chosen, execution.getStatus().name())));
        // A restart inherits the job's context, and must begin without an exit status.
        begun.job().setExitStatus(null);
        repository.updateExecutionContext(execution);
    }
}
