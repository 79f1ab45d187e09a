package dev.partita.manager.internal.run;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.file.FileTable;
import dev.partita.internal.ledger.run.JournalTable;
import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Plan;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import dev.partita.internal.springbatch.step.StepOwner;
import java.util.Optional;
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
 * Stores what a job execution on this manager tells its JobRepository. The job's end is stored only after its listeners
 * have run. The life cycle of its steps is left to {@link StepStore}.
 */
public final class RunStore implements StepOwner {

    private final OwnedRun run;
    private final OwnershipToken token;
    private final Ledger ledger;
    private final JobCatalog catalog;
    private final OwnedRun.Settler settler;
    private final JobRepository plain;
    private final FencedJobExecution execution;
    private final SharedJobContext jobContext;
    private final RunWrites writes;
    private final RunJournal history;
    private final ThreadContexts contexts;
    private final StepStore steps;
    private volatile boolean inAfterJob;
    private volatile boolean ended;

    RunStore(
            OwnedRun run,
            JobExecution created,
            Ledger ledger,
            BatchRepository batch,
            RepositoryTransactions transactions,
            JobCatalog catalog,
            ThreadContexts contexts,
            OwnedRun.Settler settler) {
        this.run = run;
        this.token = run.token();
        this.ledger = ledger;
        this.plain = batch.plain();
        this.catalog = catalog;
        this.contexts = contexts;
        this.settler = settler;
        this.execution = new FencedJobExecution(created, this);
        this.writes = new RunWrites(run, execution, ledger, batch, transactions);
        this.history = new RunJournal(token, execution, ledger, batch, transactions);
        this.steps = new StepStore(run, execution, writes, history, ledger, batch);
        this.jobContext = steps.jobContext();
        execution.setExecutionContext(jobContext);
    }

    RunWrites writes() {
        return writes;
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
    public boolean isInfrastructureFailure(Throwable failure) {
        return run.releaseIfInfrastructureFailure(failure);
    }

    @Override
    public boolean isBeingReplaced() {
        return run.isBeingReplaced();
    }

    @Override
    public @Nullable EarlierVisit arriveAt(String step) {
        return writes.releasingOnInfrastructureFailure(() -> Optional.ofNullable(history.arriveAt(step)))
                .orElse(null);
    }

    @Override
    public long startsOf(String step) {
        return writes.releasingOnInfrastructureFailure(() -> history.startsOf(step));
    }

    @Override
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        run.requireHeld();
        jobContext.release(FencedStepExecution.current());
        try {
            return writes.releasingOnInfrastructureFailure(history::journal)
                    .decide(name, () -> jobContext.whileDeciding(decider), decision -> {
                        var answer = new JournalTable.Answer(decision.name(), decision.key(), decision.answer());
                        writes.writeWithJobContext(
                                Thread.currentThread(), () -> ledger.journal().add(token, answer));
                    });
        } catch (RuntimeException e) {
            run.releaseIfInfrastructureFailure(e);
            throw e;
        } finally {
            jobContext.release(Thread.currentThread());
        }
    }

    @Override
    public FencedStepExecution createStepExecution(String name, ExecutionContext context) {
        return steps.create(name, context);
    }

    @Override
    public Runnable checkpoint(FencedStepExecution step) {
        return steps.checkpoint(step);
    }

    @Override
    public BusinessCheckpoint.Registration registrationOf(FencedStepExecution step, String name) {
        return steps.registrationOf(step, name);
    }

    @Override
    public FileTable fileTable() {
        return ledger.files();
    }

    @Override
    public ItemKeyStore itemKeysOf(FencedStepExecution step) {
        return ledger.itemKeys(token.run(), writes::inTransaction);
    }

    @Override
    public boolean isReplaced() {
        if (!run.isGone()
                && !writes.releasingOnInfrastructureFailure(
                        () -> ledger.runFence().isStillOwner(token))) {
            run.letGo();
        }
        return run.isGone();
    }

    @Override
    public void streamsOpened(FencedStepExecution step) {
        steps.streamsOpened(step);
    }

    @Override
    public ExecutionContext committedContextOf(FencedStepExecution step) {
        return steps.committedContextOf(step);
    }

    @Override
    public long launch() {
        return token.launch();
    }

    @Override
    public ContextPropagator.Scope enterContext() {
        return contexts.enter();
    }

    @Override
    public void stepStarts(FencedStepExecution step) {
        writes.write(() -> plain.update(step));
    }

    @Override
    public void workEnds(FencedStepExecution step, boolean rolledBack) {
        boolean cutOff = step.getFailureExceptions().stream().anyMatch(run::releaseIfInfrastructureFailure);
        if (!cutOff && rolledBack && step.getStatus() == BatchStatus.STOPPED) {
            // A restart repeats the work that the stop has rolled back, with its changes to the job's context.
            jobContext.undo(step);
        }
    }

    @Override
    public boolean endsHere(FencedStepExecution step) {
        return steps.endsHere(step) && step.getStatus() != BatchStatus.UNKNOWN;
    }

    @Override
    public void stepEnds(FencedStepExecution step) {
        steps.storeEnd(step);
    }

    @Override
    public boolean mayUndoInJobContext(FencedStepExecution step, String key) {
        return step.standsForJob() || jobContext.isChangedBy(step, key);
    }

    @Override
    public void update(FencedStepExecution step) {
        if (step.getEndTime() == null) {
            writes.write(() -> plain.update(step));
        } else if (!step.hasRunner()) {
            steps.storeEnd(step);
        }
    }

    @Override
    public void updateContext(FencedStepExecution step) {
        if (step.getEndTime() == null) {
            writes.write(() -> plain.updateExecutionContext(step));
        }
    }

    @Override
    public void markAbandoned(StepExecution step) {
        if (!run.isBeingReplaced()) {
            writes.write(() -> plain.update(step));
        }
    }

    @Override
    public void updateContext(JobExecution job) {
        FencedStepExecution step = FencedStepExecution.current();
        boolean commitsLater = execution.isInListeners() || (step != null && step.isStoredOnlyByCheckpoints());
        // A job that has been let go stops at its next step. An exception here would be logged as a fatal error.
        if (!run.isBeingReplaced() && !commitsLater) {
            jobContext.release(step);
            writes.writeWithJobContext(Thread.currentThread(), () -> {});
        }
    }

    @Override
    public void update(JobExecution job) {
        try {
            // A job's listener, too, may have failed because the database did.
            if (!inAfterJob && job.getFailureExceptions().stream().anyMatch(run::releaseIfInfrastructureFailure)) {
                throw run.ownershipLost();
            }
            if (job.getEndTime() == null) {
                run.requireHeld();
                writes.write(() -> plain.update(job));
            } else if (!inAfterJob && hasAfterJob(job)) {
                run.requireHeld();
                settler.settle(run);
                writes.write(() -> {});
                inAfterJob = true;
            } else {
                endIfOpen();
            }
        } catch (RuntimeException e) {
            run.releaseIfInfrastructureFailure(e);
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
            settler.settle(run);
        }

        failIfCorrectionWasPassedOver();
        RunEnd end = RunEnd.of(execution, ledger.encoding());
        try {
            store(end);
        } catch (RunHandedOverException e) {
            throw e;
        } catch (RuntimeException e) {
            if (run.isGone()) {
                throw e;
            }
            // Another try would be refused in the same way, after it had run the job's listeners again.
            execution.setStatus(BatchStatus.FAILED);
            execution.setExitStatus(ExitStatus.FAILED.addExitDescription(e));
            execution.addFailureException(e);
            storeFailure(Encoding.ASCII.escape("%sThe run's end as %s could not be stored: %s"
                    .formatted(
                            end.error() == null ? "" : end.error() + ". ",
                            end.status(),
                            Failure.of(e).summary())));
        }
        ended = true;
        run.release();
    }

    void failWithoutContext(String error) {
        settler.settle(run);
        execution.setStatus(BatchStatus.FAILED);
        storeFailure(error);
        ended = true;
    }

    private void storeFailure(String error) {
        writes.write(() -> {
            ledger.steps().failRunningSteps(token.run(), "Its end could not be stored", false);
            ledger.steps().failJobExecution(execution.getId(), error);
            ledger.ownership().end(token, BatchStatus.FAILED, null, error);
        });
    }

    private void store(RunEnd end) {
        writes.writeWithJobContext(Thread.currentThread(), () -> {
            if (end.status() != BatchStatus.COMPLETED && !run.stopRequested()) {
                ledger.journal().forgetAnswers(token, history.journal().decisionsToAskAgain());
            }
            if (end.status() == BatchStatus.COMPLETED && token.epoch() > 1) {
                // The flow has taken another way after a correction.
                ledger.steps().addStale(token.run(), ledger.steps().stillOutdated(token.run()));
            }
            ledger.steps().failRunningSteps(token.run(), "Its end could not be stored", false);
            plain.update(execution);
            ledger.ownership().end(token, end.status(), end.result(), end.error());
        });
    }

    /** A flow may take another way than before, and so not come to the step whose partitions an operator has returned. */
    private void failIfCorrectionWasPassedOver() {
        if (token.epoch() > 1 && execution.getStatus() == BatchStatus.COMPLETED) {
            ledger.plans().of(token.run()).stream()
                    .filter(Plan::selective)
                    .findFirst()
                    .ifPresent(plan -> {
                        execution.setStatus(BatchStatus.FAILED);
                        execution.setExitStatus(ExitStatus.FAILED.addExitDescription(
                                "Partitions of step '%s' were to run again, but the job did not come to that step"
                                        .formatted(plan.step())));
                    });
        }
    }

    /** Spring Batch's own jobs store their end twice: before and after {@code afterJob}. */
    private boolean hasAfterJob(JobExecution job) {
        return job.getStartTime() != null
                && catalog.find(job.getJobInstance().getJobName())
                        .map(found -> JobStructure.withoutProxies(found) instanceof AbstractJob)
                        .orElse(true);
    }
}
