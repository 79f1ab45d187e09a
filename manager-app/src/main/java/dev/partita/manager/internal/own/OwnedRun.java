package dev.partita.manager.internal.own;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.fence.Custodian;
import dev.partita.internal.fence.FinishOnce;
import dev.partita.internal.fence.GuardedJobExecution;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.fence.Internals;
import dev.partita.internal.fence.TransactionWatch;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.Run;
import dev.partita.internal.ledger.Tenure;
import dev.partita.internal.node.Heartbeat;
import dev.partita.internal.node.Signal;
import dev.partita.internal.step.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One job execution on this manager. Each write checks the tenure in its transaction, and the end of a step or of the
 * job is stored only after its listeners have run.
 *
 * <p>When a write is cut off by an outage, nobody knows what was stored. The manager then lets go, and the run is adopted
 * like any orphan, often by the same manager.
 */
public final class OwnedRun implements Custodian {

    /** Brings to rest whatever partitions a run still has in flight. */
    public interface Settler {
        void settle(OwnedRun run);
    }

    record Services(
            Ledger ledger,
            JobRepository plain,
            TransactionTemplate transaction,
            TransactionWatch watch,
            Heartbeat heartbeat,
            JobCatalog catalog,
            Settler settler,
            Consumer<OwnedRun> release) {}

    private final Tenure tenure;
    private final JobExecution execution;
    private final Services services;
    private final StepHistory history;
    private final long acquiredAt = System.nanoTime();

    /** Steps that have said once that they ended, and the threads on which their listeners are now running. */
    private final Map<StepExecution, Thread> ending = new ConcurrentHashMap<>();

    private final Set<Signal> watchers = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Run stored;
    private volatile boolean handingOver;
    private volatile boolean gone;
    private volatile boolean inAfterJob;
    private volatile boolean ended;
    private volatile boolean progressed;

    OwnedRun(Tenure tenure, JobExecution created, Services services) {
        this.tenure = tenure;
        this.services = services;
        this.execution = new GuardedJobExecution(created, this);
        this.history = new StepHistory(tenure, execution, services.ledger().steps(), services.plain());
    }

    public Tenure tenure() {
        return tenure;
    }

    public JobExecution execution() {
        return execution;
    }

    public boolean wasAdopted() {
        return tenure.launch() != execution.getId();
    }

    public boolean hasEnded() {
        return ended;
    }

    public Duration heldFor() {
        return Duration.ofNanos(System.nanoTime() - acquiredAt);
    }

    /** Takes in the run's row, with whatever operators have asked of it. */
    void observe(Run row) {
        if (row.tenure().epoch() > tenure.epoch()) {
            letGo();
        } else if (row.tenure().equals(tenure) && !row.equals(stored)) {
            stored = row;
            watchers.forEach(Signal::raise);
        }
        if (wantsStop()) {
            stopTasklets();
        }
    }

    public boolean stopRequested() {
        Run row = stored;
        return row != null && row.status() == BatchStatus.STOPPING;
    }

    /** Returns the row as last observed. */
    public Optional<Run> orders() {
        return Optional.ofNullable(stored);
    }

    /** Returns the signals that are raised when the orders or the tenure change. */
    public Set<Signal> watchers() {
        return watchers;
    }

    public void requireHeld() {
        if (hasLetGo()) {
            throw new RunHandedOverException(tenure.run());
        }
    }

    /** Lets go, because a guarded statement has found the tenure ended. */
    public RunHandedOverException deposed() {
        letGo();
        return new RunHandedOverException(tenure.run());
    }

    /** Notes that the run is not one that kills every manager that adopts it. */
    public void noteProgress() {
        if (!progressed && wasAdopted()) {
            services.ledger().runs().noteProgress(tenure);
        }
        progressed = true;
    }

    void beginHandover() {
        handingOver = true;
        watchers.forEach(Signal::raise);
        stopTasklets();
    }

    void letGo() {
        gone = true;
        watchers.forEach(Signal::raise);
        services.release().accept(this);
    }

    @Override
    public boolean wantsStop() {
        return stopRequested() || hasLetGo();
    }

    @Override
    public boolean hasLetGo() {
        return handingOver || gone;
    }

    @Override
    public StepExecution createStepExecution(String name, JobExecution job, ExecutionContext context) {
        requireHeld();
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
            write(() -> services.plain().update(step));
        } else if (ending.putIfAbsent(step, Thread.currentThread()) != null) {
            storeEnd(step);
        } else if (step.getFailureExceptions().stream().anyMatch(Failure::isOutage) && wasCutOff()) {
            letGo();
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
        requireHeld();
        write(() -> services.plain().updateExecutionContext(job));
    }

    @Override
    public void update(JobExecution job) {
        if (ended) {
            return;
        }
        try {
            if (job.getEndTime() == null) {
                requireHeld();
                write(() -> services.plain().update(job));
            } else if (!inAfterJob && hasAfterJob(job)) {
                requireHeld();
                services.settler().settle(this);
                write(() -> {});
                inAfterJob = true;
            } else {
                endIfOpen();
            }
        } catch (RuntimeException e) {
            letGo();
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
    public void endIfOpen() {
        if (ended) {
            return;
        }
        if (!inAfterJob) {
            services.settler().settle(this);
        }
        List.copyOf(ending.keySet()).forEach(this::storeEnd);
        RunEnd end = RunEnd.of(execution);
        write(() -> {
            services.ledger().steps().failRunningSteps(tenure.run(), "Its end could not be stored", false);
            services.plain().update(execution);
            services.ledger().ownership().end(tenure, end.status(), end.result(), end.error());
        });
        ended = true;
        services.release().accept(this);
    }

    /** A step's end commits with the job's context, where its listeners may have put what later steps need. */
    private void storeEnd(StepExecution step) {
        ending.remove(step);
        boolean completed = step.getStatus() == BatchStatus.COMPLETED;
        if (gone || (handingOver && !completed)) {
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
        if (gone) {
            throw deposed();
        }
        letGoOnOutage(() -> requireNonNull(services.transaction().execute(status -> {
            services.watch().nameSession();
            if (!services.ledger().ownership().holds(tenure)) {
                throw deposed();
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
                letGo();
            }
            throw e;
        }
    }

    /** Tells an outage of the repository's database, which is ridden out, from one of the step's own resources. */
    private boolean wasCutOff() {
        return services.heartbeat().failedSince(acquiredAt)
                || !services.heartbeat().holdsLease();
    }

    /** Spring Batch's own jobs store their end twice: before and after {@code afterJob}. */
    private boolean hasAfterJob(JobExecution job) {
        return job.getStartTime() != null
                && services.catalog()
                        .find(job.getJobInstance().getJobName())
                        .map(found -> Internals.target(found) instanceof AbstractJob)
                        .orElse(true);
    }

    private void stopTasklets() {
        for (StepExecution step : execution.getStepExecutions()) {
            if (step instanceof GuardedStepExecution guarded) {
                guarded.stopTasklet();
            }
        }
    }
}
