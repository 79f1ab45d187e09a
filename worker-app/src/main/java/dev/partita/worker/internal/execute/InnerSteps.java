package dev.partita.worker.internal.execute;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.fence.ContextCodec;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.fence.Journal;
import dev.partita.internal.ledger.Counts;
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
final class InnerSteps {

    private final Attempt attempt;
    private final PartitionExecution outer;
    private final Checkpoints checkpoints;
    private final ContextCodec contexts;
    private final Journal journal;
    private @Nullable PartitionExecution running;
    private @Nullable PartitionExecution failed;
    private Counts countedForVisit = Counts.NONE;

    InnerSteps(Attempt attempt, PartitionExecution outer, Checkpoints checkpoints, ContextCodec contexts) {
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

    boolean isInStep() {
        return running != null;
    }

    /** Returns the exception of the last step that failed, unless the flow has gone on from it. */
    @Nullable
    Throwable failure() {
        return failed == null ? null : failed.firstFailure();
    }

    @Nullable
    StepExecution arriveAt(String name) {
        return journal.arriveAt(name);
    }

    FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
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

    StepExecution start(String name, ExecutionContext context) {
        String key = journal.begin(name);
        StoredJournal.Visit earlier = checkpoints.journal().visits().get(key);
        countedForVisit = earlier == null || earlier.status() == BatchStatus.COMPLETED ? Counts.NONE : earlier.counts();
        PartitionExecution step = outer.inner(name, key);
        step.setExecutionContext(context);
        countedForVisit.applyTo(step);
        outer.getJobExecution().addStepExecution(step);
        attempt.runsAs(step);
        running = step;
        return step;
    }

    Runnable checkpoint(GuardedStepExecution step) {
        Counts counts = Counts.of(step);
        Runnable afterCommit = checkpoints.storeWithChunk(
                totalsWith(counts), outer.getExecutionContext(), journalWith(step, BatchStatus.STARTED, counts));
        return () -> {
            afterCommit.run();
            count(counts);
        };
    }

    void streamsOpened(GuardedStepExecution step) {
        checkpoints.storeContext(outer.getExecutionContext(), journalWith(step, BatchStatus.STARTED, countedForVisit));
    }

    /** Stores the end of a step, once its listeners have run and its streams have closed. */
    void concludeStep() {
        PartitionExecution step = running;
        if (step == null || !step.getExecutionContext().containsKey("batch.executed")) {
            return;
        }
        running = null;
        outer.setRollbackCount(outer.getRollbackCount() + step.getRollbackCount());
        Throwable cause = step.firstFailure();
        if (step.wasCutOff() || checkpoints.inDoubt()) {
            // It is no failure of the step, so the flow must not follow a transition for one.
            outer.upgradeStatus(BatchStatus.UNKNOWN);
            throw new IllegalStateException("The outcome of step '%s' is unknown".formatted(step.getStepName()), cause);
        }
        if (cause != null && step.getStatus() == BatchStatus.COMPLETED) {
            step.setStatus(BatchStatus.FAILED);
            step.setExitStatus(ExitStatus.FAILED);
        }
        if (step.getStatus() == BatchStatus.COMPLETED) {
            storeEnd(step, Counts.of(step));
        } else {
            failed = step;
        }
    }

    /** The flow has a transition for the failure, so no later attempt may take the step up again. */
    void abandon(StepExecution step) {
        PartitionExecution left = failed;
        if (left != null && left.equals(step)) {
            failed = null;
            storeEnd(left, countedForVisit);
        }
    }

    /** See {@link Journal#decisionsToAskAgain}. */
    void forgetDecisions() {
        List<String> keys = journal.decisionsToAskAgain();
        if (!keys.isEmpty()) {
            checkpoints.storeContext(
                    outer.getExecutionContext(), checkpoints.journal().without(keys));
        }
    }

    private void storeEnd(PartitionExecution step, Counts counts) {
        checkpoints.store(totalsWith(counts), outer.getExecutionContext(), journalWith(step, step.getStatus(), counts));
        count(counts);
    }

    private StoredJournal journalWith(GuardedStepExecution step, BatchStatus status, Counts counts) {
        String context = contexts.write(step.getExecutionContext());
        return checkpoints
                .journal()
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
        return attempt.claim().terms().launch();
    }
}
