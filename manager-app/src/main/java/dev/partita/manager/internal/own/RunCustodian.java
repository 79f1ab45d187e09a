package dev.partita.manager.internal.own;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.fence.Custodian;
import dev.partita.internal.fence.FinishOnce;
import dev.partita.internal.fence.GuardedJobExecution;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.fence.Internals;
import dev.partita.internal.ledger.Tenure;
import dev.partita.internal.step.Failure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stores what a job execution on this manager tells its JobRepository. Each write checks the tenure in its transaction,
 * and the end of a step or of the job is stored only after its listeners have run.
 *
 * <p>When a write is cut off by an outage, nobody knows what was stored. The manager then lets go, and the run is adopted
 * like any orphan, often by the same manager.
 */
public final class RunCustodian implements Custodian {

    private final OwnedRun run;
    private final Tenure tenure;
    private final OwnedRun.Services services;
    private final JobExecution execution;
    private final StepHistory history;
    private final ThreadContexts contexts;

    /** Steps that have said once that they ended, and the threads on which their listeners are now running. */
    private final Map<StepExecution, Thread> ending = new ConcurrentHashMap<>();

    private volatile boolean inAfterJob;
    private volatile boolean ended;

    RunCustodian(OwnedRun run, JobExecution created, OwnedRun.Services services) {
        this.run = run;
        this.tenure = run.tenure();
        this.services = services;
        this.execution = new GuardedJobExecution(created, this);
        this.history = new StepHistory(tenure, execution, services.ledger().steps(), services.plain());
        this.contexts = new ThreadContexts(services.contexts(), created);
    }

    ThreadContexts contexts() {
        return contexts;
    }

    public OwnedRun run() {
        return run;
    }

    JobExecution execution() {
        return execution;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public boolean wantsStop() {
        return run.wantsStop();
    }

    @Override
    public boolean hasLetGo() {
        return run.hasLetGo();
    }

    @Override
    public StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context) {
        run.requireHeld();
        services.catalog().taskletStep(job.getJobInstance().getJobName(), name).ifPresent(FinishOnce::installIn);
        JobExecution scratch = new JobExecution(job.getId(), job.getJobInstance(), job.getJobParameters());
        write(() -> services.ledger()
                .steps()
                .add(
                        tenure,
                        services.plain()
                                .createStepExecution(name, scratch, context)
                                .getId()));

        StepExecution created = scratch.getStepExecutions().iterator().next();
        StepExecution step = new GuardedStepExecution(created.getId(), name, job, this);
        step.setVersion(requireNonNull(created.getVersion()));
        step.setCreateTime(created.getCreateTime());
        step.setExecutionContext(created.getExecutionContext());
        job.addStepExecution(step);
        return step;
    }

    @Override
    public void update(StepExecution step) {
        if (step.getEndTime() == null) {
            write(() -> {
                services.plain().update(step);
                // A tasklet that has finished never runs again, so what it gave the job must commit with it.
                if (step.getExecutionContext().containsKey(FinishOnce.MARK)
                        && execution.getExecutionContext().isDirty()) {
                    services.plain().updateExecutionContext(execution);
                }
            });
            contexts.stepRuns(step);
            return;
        }
        contexts.stepEnds(step);
        if (ending.putIfAbsent(step, Thread.currentThread()) != null) {
            storeEnd(step);
        } else if (step.getFailureExceptions().stream().anyMatch(run::wasCutOffBy)) {
            run.letGo();
        }
    }

    @Override
    public void updateContext(StepExecution step) {
        if (step.getEndTime() == null) {
            write(() -> services.plain().updateExecutionContext(step));
        }
    }

    @Override
    public void updateContext(JobExecution job) {
        Map.copyOf(ending).forEach((step, thread) -> {
            if (thread.equals(Thread.currentThread())) {
                storeEnd(step);
            }
        });
        // A job that has been let go stops at its next step. An exception here would be logged as a fatal error.
        if (!run.hasLetGo()) {
            write(() -> services.plain().updateExecutionContext(job));
            job.getExecutionContext().clearDirtyFlag();
        }
    }

    @Override
    public void update(JobExecution job) {
        if (ended) {
            return;
        }
        try {
            if (job.getEndTime() == null) {
                run.requireHeld();
                write(() -> services.plain().update(job));
            } else if (!inAfterJob && hasAfterJob(job)) {
                run.requireHeld();
                services.settler().settle(run);
                write(() -> {});
                inAfterJob = true;
            } else {
                endIfOpen();
            }
        } catch (RuntimeException e) {
            run.letGo();
            throw e;
        }
    }

    @Override
    public @Nullable StepExecution lastStepExecution(JobInstance instance, String name) {
        return letGoOnOutage(() -> history.last(name)).orElse(null);
    }

    @Override
    public long countStepExecutions(JobInstance instance, String name) {
        return letGoOnOutage(() -> history.starts(name));
    }

    /** Ends the run with the status of its job execution. */
    void endIfOpen() {
        if (ended) {
            return;
        }
        if (!inAfterJob) {
            run.requireHeld();
            services.settler().settle(run);
        }
        List.copyOf(ending.keySet()).forEach(this::storeEnd);
        RunEnd end = RunEnd.of(execution);
        write(() -> {
            services.ledger().steps().failRunningSteps(tenure.run(), "Its end could not be stored", false);
            services.plain().update(execution);
            services.ledger().ownership().end(tenure, end.status(), end.result(), end.error());
        });
        ended = true;
        services.release().accept(run);
    }

    /** A step's end commits with the job's context, where its listeners may have put what later steps need. */
    private void storeEnd(StepExecution step) {
        ending.remove(step);
        boolean completed = step.getStatus() == BatchStatus.COMPLETED;
        if (run.isGone() || (run.hasLetGo() && !completed)) {
            return;
        }
        step.setExitStatus(RunEnd.storable(step.getExitStatus()));
        write(() -> {
            services.plain().update(step);
            // After a failure, the context in memory may be ahead of what has committed.
            if (completed) {
                services.plain().updateExecutionContext(step);
            }
            services.plain().updateExecutionContext(execution);
        });
    }

    private void write(Runnable writes) {
        if (run.isGone()) {
            throw run.deposed();
        }
        letGoOnOutage(() -> requireNonNull(services.transaction().execute(status -> {
            services.watch().nameSession();
            if (!services.ledger().ownership().holds(tenure)) {
                throw run.deposed();
            }
            writes.run();
            return status;
        })));
    }

    private <T> T letGoOnOutage(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            if (Failure.isOutage(e)) {
                run.letGo();
            }
            throw e;
        }
    }

    /** Spring Batch's own jobs store their end twice: before and after {@code afterJob}. */
    private boolean hasAfterJob(JobExecution job) {
        return job.getStartTime() != null
                && services.catalog()
                        .find(job.getJobInstance().getJobName())
                        .map(found -> Internals.target(found) instanceof AbstractJob)
                        .orElse(true);
    }
}
