package dev.partita.manager.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.run.JournalTable;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.ExecutionStore;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepProgress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stores what a job execution on this manager tells its JobRepository. The end of a step or of the job is stored only
 * after its listeners have run and its streams have closed.
 */
public final class RunStore implements ExecutionStore {

    private final OwnedRun run;
    private final OwnershipToken token;
    private final OwnedRun.Services services;
    private final JobRepository plain;
    private final FencedJobExecution execution;
    private final SharedJobContext jobContext;
    private final RunWrites writes;
    private final RunJournal history;
    private final ThreadContexts contexts;

    /** Steps that have said that they ended, and the threads on which their listeners are now running. */
    private final Map<StepExecution, Thread> ending = new ConcurrentHashMap<>();

    /** The steps whose end has not been stored, and the contexts that they started from. */
    private final Map<StepExecution, ExecutionContext> running = new ConcurrentHashMap<>();

    private volatile boolean inAfterJob;
    private volatile boolean ended;

    RunStore(OwnedRun run, JobExecution created, OwnedRun.Services services) {
        this.run = run;
        this.token = run.token();
        this.services = services;
        this.plain = services.batch().plain();
        this.execution = new FencedJobExecution(created, this);
        this.jobContext = new SharedJobContext(created.getExecutionContext(), running::containsKey);
        this.writes = new RunWrites(run, execution, services);
        this.history = new RunJournal(token, execution, services.ledger(), services.batch());
        this.contexts = new ThreadContexts(services.contexts(), created);
        execution.setExecutionContext(jobContext);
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

    @Override
    public boolean hasEnded() {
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
    public @Nullable StepExecution arriveAt(String step) {
        return writes.letGoOnOutage(() -> Optional.ofNullable(history.arriveAt(step)))
                .orElse(null);
    }

    @Override
    public long startsOf(String step) {
        return writes.letGoOnOutage(() -> history.startsOf(step));
    }

    @Override
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        run.requireHeld();
        jobContext.release(FencedStepExecution.current());
        try {
            return writes.letGoOnOutage(history::journal)
                    .decide(name, () -> jobContext.whileDeciding(decider), decision -> {
                        var answer = new JournalTable.Answer(decision.name(), decision.key(), decision.answer());
                        writes.writeWithJobContext(
                                Thread.currentThread(),
                                () -> services.ledger().journal().add(token, answer));
                    });
        } catch (RuntimeException e) {
            if (run.wasCutOffBy(e)) {
                run.letGo();
            }
            throw e;
        } finally {
            jobContext.release(Thread.currentThread());
        }
    }

    @Override
    public StepExecution createStepExecution(String name, ExecutionContext context) {
        run.requireHeld();
        // What an enclosing step's listeners have put there commits with its first inner step.
        jobContext.release(FencedStepExecution.current());
        String visit = writes.letGoOnOutage(history::journal).begin(name);
        JobExecution scratch =
                new JobExecution(execution.getId(), execution.getJobInstance(), execution.getJobParameters());
        writes.write(() -> {
            StepExecution created = services.batch().createStepExecution(name, scratch, context);
            services.ledger().steps().add(token, created.getId(), visit);
            history.countsHandedOver(visit).ifPresent(counts -> {
                counts.applyTo(created);
                plain.update(created);
            });
        });
        StepExecution created = scratch.getStepExecutions().iterator().next();

        StepExecution step = new FencedStepExecution(created.getId(), name, execution, visit);
        step.setVersion(requireNonNull(created.getVersion()));
        step.setCreateTime(created.getCreateTime());
        step.setExecutionContext(created.getExecutionContext());
        Counts.of(created).applyTo(step);
        execution.addStepExecution(step);
        running.put(step, new ExecutionContext(context));
        return step;
    }

    @Override
    public Runnable checkpoint(FencedStepExecution step) {
        if (run.isGone()) {
            throw run.ownershipLost();
        }
        boolean inChunk = services.watch().connection() != null;
        if (inChunk) {
            storeCheckpoint(step);
        }
        return () -> {
            if (!inChunk) {
                storeCheckpoint(step);
            }
            jobContext.release(step);
            if (!Objects.equals(running.get(step), step.getExecutionContext())) {
                run.noteProgress();
            }
        };
    }

    @Override
    public void streamsOpened(FencedStepExecution step) {
        updateContext(step);
    }

    @Override
    public void update(FencedStepExecution step) {
        if (step.getEndTime() == null) {
            writes.write(() -> plain.update(step));
            contexts.stepRuns(step);
            return;
        }
        contexts.stepEnds(step);
        if (ending.putIfAbsent(step, Thread.currentThread()) == null) {
            beforeListeners(step);
        } else if (!step.isFenced()) {
            storeEnd(step);
        }
    }

    @Override
    public void streamsClosed(FencedStepExecution step) {
        if (ending.containsKey(step)) {
            storeEnd(step);
        }
    }

    @Override
    public void updateContext(FencedStepExecution step) {
        if (step.getEndTime() == null) {
            writes.write(() -> plain.updateExecutionContext(step));
        }
    }

    @Override
    public void abandon(StepExecution step) {
        if (!run.hasLetGo()) {
            writes.write(() -> plain.update(step));
        }
    }

    @Override
    public void updateContext(JobExecution job) {
        Map.copyOf(ending).forEach((step, thread) -> {
            if (thread.equals(Thread.currentThread()) && !Objects.equals(FencedStepExecution.current(), step)) {
                storeEnd(step);
            }
        });
        // A job that has been let go stops at its next step. An exception here would be logged as a fatal error.
        if (!run.hasLetGo()) {
            jobContext.release(FencedStepExecution.current());
            writes.writeWithJobContext(Thread.currentThread(), () -> {});
        }
    }

    @Override
    public void update(JobExecution job) {
        try {
            if (job.getEndTime() == null) {
                run.requireHeld();
                writes.write(() -> plain.update(job));
            } else if (!inAfterJob && hasAfterJob(job)) {
                run.requireHeld();
                services.settler().settle(run);
                writes.write(() -> {});
                inAfterJob = true;
            } else {
                endIfOpen();
            }
        } catch (RuntimeException e) {
            run.letGo();
            throw e;
        }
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
        writes.write(() -> {
            if (end.status() != BatchStatus.COMPLETED && !run.stopRequested()) {
                services.ledger()
                        .journal()
                        .forgetAnswers(token, history.journal().decisionsToAskAgain());
            }
            services.ledger().steps().failRunningSteps(token.run(), "Its end could not be stored", false);
            plain.update(execution);
            services.ledger().ownership().end(token, end.status(), end.result(), end.error());
        });
        ended = true;
        services.release().accept(run);
    }

    private void storeCheckpoint(StepExecution step) {
        Runnable ofStep = () -> {
            plain.updateExecutionContext(step);
            plain.update(step);
        };
        if (jobContext.mayHaveChanged(step)) {
            writes.writeWithJobContext(step, ofStep);
        } else {
            writes.write(ofStep);
        }
    }

    private void beforeListeners(StepExecution step) {
        if (step.getFailureExceptions().stream().anyMatch(run::wasCutOffBy)) {
            run.letGo();
        } else if (step.getStatus() == BatchStatus.STOPPED && step.getRollbackCount() > 0) {
            // The stop rolled its work back. A restart repeats that work, with its changes to the job's context.
            jobContext.undo(step);
        }
    }

    /** A step's end commits with the job's context, where its listeners may have put what later steps need. */
    private void storeEnd(StepExecution step) {
        ending.remove(step);
        running.remove(step);
        boolean completed = step.getStatus() == BatchStatus.COMPLETED;
        if (run.isGone() || (run.hasLetGo() && !completed)) {
            return;
        }
        step.setExitStatus(RunEnd.storable(step.getExitStatus()));
        try {
            writes.writeWithJobContext(step, () -> {
                plain.update(step);
                if (completed) {
                    plain.updateExecutionContext(step);
                } else if (step.getStatus() == BatchStatus.FAILED) {
                    storeFailedContext(step);
                }
            });
        } catch (RuntimeException e) {
            step.setStatus(BatchStatus.UNKNOWN);
            step.setExitStatus(step.getExitStatus().and(ExitStatus.UNKNOWN));
            throw e;
        } finally {
            jobContext.release(step);
        }
        if (completed) {
            run.noteProgress();
        }
    }

    /** The context in memory may be ahead of what has committed. The flow is to see it, but no restart resumes from it. */
    private void storeFailedContext(StepExecution step) {
        Optional.ofNullable(services.batch().contexts().writeIfReadable(step.getExecutionContext()))
                .ifPresent(context -> services.ledger().steps().setFailedContext(token, step.getId(), context));
        if (step instanceof FencedStepExecution fenced && fenced.hasReadAllItems()) {
            StepExecution committed = requireNonNull(plain.getStepExecution(step.getId()));
            committed.getExecutionContext().remove(StepProgress.FINISHED);
            plain.updateExecutionContext(committed);
        }
    }

    /** Spring Batch's own jobs store their end twice: before and after {@code afterJob}. */
    private boolean hasAfterJob(JobExecution job) {
        return job.getStartTime() != null
                && services.catalog()
                        .find(job.getJobInstance().getJobName())
                        .map(found -> JobStructure.withoutProxies(found) instanceof AbstractJob)
                        .orElse(true);
    }
}
