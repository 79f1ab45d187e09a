package dev.partita.worker.internal.attempt;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.springbatch.flow.Journal;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.JournalStore;
import dev.partita.internal.springbatch.step.StepMarks;
import dev.partita.internal.springbatch.step.StepOwner.Pending;
import dev.partita.internal.springbatch.step.StepOwner.Progress;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Stores the {@link Journal} of a worker step that is a {@code FlowStep}, as a part of each of the partition's checkpoints. */
final class AttemptJournalStore implements JournalStore {

    private final Attempt attempt;
    private final PartitionExecution outer;
    private final AttemptCheckpointStore checkpoints;
    private final long launch;
    private final ContextCodec contexts;
    private final Journal journal;
    private @Nullable PartitionExecution running;
    private @Nullable PartitionExecution failed;
    private Counts countedForVisit = Counts.NONE;
    private ExecutionContext startedFrom = new ExecutionContext();

    AttemptJournalStore(
            Attempt attempt, PartitionExecution outer, AttemptCheckpointStore checkpoints, ContextCodec contexts) {
        this.attempt = attempt;
        this.outer = outer;
        this.checkpoints = checkpoints;
        this.launch = attempt.claim().settings().launch();
        this.contexts = contexts;
        this.journal = new Journal(
                outer.job(),
                checkpoints.journal().visits().entrySet().stream()
                        .map(entry -> visit(entry.getKey(), entry.getValue()))
                        .toList());
    }

    boolean isInStep() {
        return running != null;
    }

    /** Returns the exception of the last step that failed, unless the flow has gone on from it. */
    @Nullable
    Throwable failure() {
        return failed == null ? null : failed.firstFailure();
    }

    @Override
    public @Nullable EarlierVisit arriveAt(String name) {
        return journal.arriveAt(name);
    }

    /** The partitioned step's retries and takeovers bound the starts, so an inner step's own limit is never spent. */
    @Override
    public long startsOf(String step) {
        return 0;
    }

    @Override
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        return journal.decide(name, decider, decision -> {
            StoredJournal.Visit visit = StoredJournal.Visit.decision(launch, decision.answer());
            checkpoints.storeNow(Counts.of(outer), checkpoints.journal().with(decision.key(), visit));
        });
    }

    @Override
    public FencedStepExecution createStepExecution(String name, ExecutionContext context) {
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

    /** Returns the partition's checkpoint, with that of its running step in the journal. */
    Pending checkpointOf(FencedStepExecution step, Progress progress, StoredJournal visits) {
        Counts counts = progress.counts();
        Pending ofPartition = checkpoints.checkpointOf(
                totalsWith(counts),
                outer.getExecutionContext(),
                with(visits, step, BatchStatus.STARTED, counts, progress.context()));
        return new Pending(ofPartition.checkpoint(), () -> {
            ofPartition.whenStored().run();
            count(counts);
        });
    }

    /** Adds the context of a step whose streams have opened. */
    StoredJournal withOpened(FencedStepExecution step, StoredJournal visits) {
        return with(visits, step, BatchStatus.STARTED, countedForVisit, step.getExecutionContext());
    }

    ExecutionContext committedContextOf(FencedStepExecution step) {
        StoredJournal.Visit stored = checkpoints.journal().visits().get(step.visit());
        return stored == null || stored.status() == BatchStatus.COMPLETED
                ? new ExecutionContext(startedFrom)
                : contexts.read(stored.context());
    }

    /** Stores the end of a step, once its listeners have run and its streams have closed. */
    void concludeStep() {
        PartitionExecution step = running;
        if (step == null) {
            return;
        }
        running = null;
        outer.setRollbackCount(outer.getRollbackCount() + step.getRollbackCount());
        Throwable cause = step.firstFailure();
        if (checkpoints.faultOf(step) != Fault.JOB || checkpoints.hasOpenRow()) {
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
    @Override
    public void markAbandoned(StepExecution step) {
        PartitionExecution left = failed;
        if (left != null && left.equals(step)) {
            failed = null;
            outer.files().discardThoseOf(requireNonNull(left.visit()));
            storeEnd(left, countedForVisit);
        }
    }

    /**
     * Has the next attempt ask the deciders again, if this ending calls for that: see {@link Journal#decisionsToAskAgain}. It
     * must keep their answers after an interruption, and for the retry of a failed step, so that the flow returns to the same step.
     */
    void forgetDecisionsAfter(Outcome outcome) {
        boolean asksAgain = switch (outcome) {
            case FAILED -> failure() == null || !attempt.hasRetryLeft();
            case STOPPED -> attempt.stopAs() == null;
            default -> false;
        };
        List<String> keys = asksAgain ? journal.decisionsToAskAgain() : List.of();
        if (!keys.isEmpty()) {
            checkpoints.storeContext(checkpoints.journal().without(keys));
        }
    }

    private void clearFinishedMark(String key) {
        StoredJournal.Visit stored =
                requireNonNull(checkpoints.journal().visits().get(key));
        ExecutionContext context = contexts.read(stored.context());
        context.remove(StepMarks.FINISHED);
        var unmarked = new StoredJournal.Visit(
                launch, stored.status(), stored.exitCode(), stored.counts(), contexts.write(context));
        checkpoints.storeContext(checkpoints.journal().with(key, unmarked));
    }

    private void storeEnd(PartitionExecution step, Counts counts) {
        checkpoints.storeNow(
                totalsWith(counts),
                with(checkpoints.journal(), step, step.getStatus(), counts, step.getExecutionContext()));
        count(counts);
    }

    private StoredJournal with(
            StoredJournal visits,
            FencedStepExecution step,
            BatchStatus status,
            Counts counts,
            ExecutionContext context) {
        String exitCode = step.getExitStatus().getExitCode();
        return visits.with(
                requireNonNull(step.visit()),
                new StoredJournal.Visit(launch, status, exitCode, counts, contexts.write(context)));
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
        Journal.Stage ended = stored.launch() == launch ? Journal.Stage.ENDED : Journal.Stage.ENDED_BEFORE_RESTART;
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
}
