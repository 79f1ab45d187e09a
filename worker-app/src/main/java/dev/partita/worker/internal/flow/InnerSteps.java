package dev.partita.worker.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.springbatch.flow.Journal;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepProgress;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.PartitionExecution;
import dev.partita.worker.internal.checkpoint.Checkpoints;
import dev.partita.worker.internal.checkpoint.StoredJournal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** The steps and deciders of a worker step that is a {@code FlowStep}. Their {@link Journal} is part of each checkpoint. */
public final class InnerSteps {

    private final Attempt attempt;
    private final PartitionExecution outer;
    private final Checkpoints checkpoints;
    private final ContextCodec contexts;
    private final Journal journal;
    private @Nullable PartitionExecution running;
    private @Nullable PartitionExecution failed;
    private Counts countedForVisit = Counts.NONE;
    private ExecutionContext startedFrom = new ExecutionContext();

    public InnerSteps(Attempt attempt, PartitionExecution outer, Checkpoints checkpoints, ContextCodec contexts) {
        this.attempt = attempt;
        this.outer = outer;
        this.checkpoints = checkpoints;
        this.contexts = contexts;
        this.journal = new Journal(
                outer.job(),
                checkpoints.journal().visits().entrySet().stream()
                        .map(entry -> visit(entry.getKey(), entry.getValue()))
                        .toList());
    }

    public boolean isInStep() {
        return running != null;
    }

    /** Returns the exception of the last step that failed, unless the flow has gone on from it. */
    @Nullable
    public Throwable failure() {
        return failed == null ? null : failed.firstFailure();
    }

    @Nullable
    public EarlierVisit arriveAt(String name) {
        return journal.arriveAt(name);
    }

    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        return journal.decide(
                name,
                decider,
                decision -> checkpoints.store(
                        Counts.of(outer),
                        outer.getExecutionContext(),
                        checkpoints
                                .journal()
                                .with(decision.key(), StoredJournal.Visit.decision(launch(), decision.answer()))));
    }

    public FencedStepExecution start(String name, ExecutionContext context) {
        String key = journal.begin(name);
        StoredJournal.Visit earlier = checkpoints.journal().visits().get(key);
        countedForVisit = earlier == null || earlier.status() == BatchStatus.COMPLETED ? Counts.NONE : earlier.counts();
        PartitionExecution step = outer.inner(name, key);
        step.setExecutionContext(context);
        startedFrom = new ExecutionContext(context);
        countedForVisit.applyTo(step);
        outer.getJobExecution().addStepExecution(step);
        attempt.runsAs(step);
        running = step;
        return step;
    }

    public Runnable checkpoint(FencedStepExecution step) {
        Counts counts = Counts.of(step);
        Runnable afterCommit = checkpoints.storeWithChunk(
                step.businessCheckpoint(),
                totalsWith(counts),
                outer.getExecutionContext(),
                journalWith(step, BatchStatus.STARTED, counts));
        return () -> {
            afterCommit.run();
            count(counts);
        };
    }

    public void streamsOpened(FencedStepExecution step) {
        checkpoints.storeContext(outer.getExecutionContext(), journalWith(step, BatchStatus.STARTED, countedForVisit));
    }

    public ExecutionContext committedContextOf(FencedStepExecution step) {
        StoredJournal.Visit stored = checkpoints.journal().visits().get(step.visit());
        return stored == null || stored.status() == BatchStatus.COMPLETED
                ? new ExecutionContext(startedFrom)
                : contexts.read(stored.context());
    }

    /** Stores the end of a step, once its listeners have run and its streams have closed. */
    public void concludeStep() {
        PartitionExecution step = running;
        if (step == null) {
            return;
        }
        running = null;
        outer.setRollbackCount(outer.getRollbackCount() + step.getRollbackCount());
        Throwable cause = step.firstFailure();
        if (checkpoints.faultOf(step) != Fault.JOB || checkpoints.isOpenElsewhere()) {
            // It is no failure of the step, so the flow must not follow a transition for one.
            outer.upgradeStatus(BatchStatus.UNKNOWN);
            throw new IllegalStateException("The outcome of step '%s' is unknown".formatted(step.getStepName()), cause);
        }

        if (step.getStatus() == BatchStatus.COMPLETED) {
            storeEnd(step, Counts.of(step));
        } else {
            failed = step;
            if (step.getStatus() == BatchStatus.FAILED && step.hasReadAllItems()) {
                clearFinishedMark(requireNonNull(step.visit()));
            }
        }
    }

    /** The flow has a transition for the failure, so no later attempt may take the step up again. */
    public void markAbandoned(StepExecution step) {
        PartitionExecution left = failed;
        if (left != null && left.equals(step)) {
            failed = null;
            checkpoints.files().discardThoseOf(requireNonNull(left.visit()));
            storeEnd(left, countedForVisit);
        }
    }

    /** See {@link Journal#decisionsToAskAgain}. */
    public void forgetDecisions() {
        List<String> keys = journal.decisionsToAskAgain();
        if (!keys.isEmpty()) {
            checkpoints.storeContext(
                    outer.getExecutionContext(), checkpoints.journal().without(keys));
        }
    }

    private void clearFinishedMark(String key) {
        StoredJournal.Visit stored =
                requireNonNull(checkpoints.journal().visits().get(key));
        ExecutionContext context = contexts.read(stored.context());
        context.remove(StepProgress.FINISHED);
        var unmarked = new StoredJournal.Visit(
                launch(), stored.status(), stored.exitCode(), stored.counts(), contexts.write(context));
        checkpoints.storeContext(
                outer.getExecutionContext(), checkpoints.journal().with(key, unmarked));
    }

    private void storeEnd(PartitionExecution step, Counts counts) {
        checkpoints.store(totalsWith(counts), outer.getExecutionContext(), journalWith(step, step.getStatus(), counts));
        count(counts);
    }

    private StoredJournal journalWith(FencedStepExecution step, BatchStatus status, Counts counts) {
        String context = contexts.write(step.getExecutionContext());
        return checkpoints
                .journalFor(step)
                .with(
                        requireNonNull(step.visit()),
                        new StoredJournal.Visit(
                                launch(), status, step.getExitStatus().getExitCode(), counts, context));
    }

    private void count(Counts ofVisit) {
        totalsWith(ofVisit).applyTo(outer);
        countedForVisit = ofVisit;
    }

    /** A partition's counts are the sums over its steps. */
    private Counts totalsWith(Counts ofVisit) {
        return Counts.of(outer).plus(ofVisit.minus(countedForVisit));
    }

    private Journal.Visit visit(String key, StoredJournal.Visit stored) {
        String name = key.substring(0, key.lastIndexOf('#'));
        if (StoredJournal.Visit.isDecision(stored)) {
            return new Journal.Decision(name, key, stored.exitCode());
        }
        Journal.Stage ended = stored.launch() == launch() ? Journal.Stage.ENDED : Journal.Stage.ENDED_BEFORE_RESTART;
        return new Journal.StepVisit(
                name,
                key,
                stored.status() == BatchStatus.STARTED ? Journal.Stage.INTERRUPTED : ended,
                () -> execution(name, stored));
    }

    private StepExecution execution(String name, StoredJournal.Visit stored) {
        JobExecution job = outer.getJobExecution();
        StepExecution execution = new StepExecution(
                outer.getId(), name, new JobExecution(-1, job.getJobInstance(), job.getJobParameters()));
        execution.setStatus(stored.status());
        execution.setExitStatus(new ExitStatus(stored.exitCode()));
        execution.setExecutionContext(contexts.read(stored.context()));
        stored.counts().applyTo(execution);
        return execution;
    }

    private long launch() {
        return attempt.claim().settings().launch();
    }
}
