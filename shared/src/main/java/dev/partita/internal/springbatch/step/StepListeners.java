package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.Counts;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.StepOwner.Progress;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.util.function.ThrowingSupplier;
import tools.jackson.databind.json.JsonMapper;

/**
 * Calls {@code beforeStep} and {@code afterStep} for each execution, but lets their writes commit only as often as they
 * would without interruptions: when the step begins, and when it completes, fails for good or is stopped by an operator.
 */
final class StepListeners {

    /** The launch in which {@code beforeStep} has committed. */
    static final String BEFORE_STEP = "partita.beforeStep";

    /** The exit code with which {@code afterStep} has committed for the completed step. */
    static final String AFTER_STEP = "partita.afterStep";

    /** What {@code afterStep} has seen of a step that did not complete. */
    static final String COUNTS_SEEN = "partita.countsSeen";

    /**
     * This is stored as JSON, so the names of the components must not change.
     *
     * @param before what the call before this one had seen
     * @param status with which the step's work had ended
     * @param storedEnds see {@link StepOwner#storedEndsOf}
     */
    record Seen(long launch, Counts counts, Counts before, BatchStatus status, long storedEnds) {}

    private final StepRunner runner;
    private final AbstractStep step;
    private final FencedStepExecution execution;
    private final StepOwner owner;
    private final CallbackTransaction transaction;
    private final @Nullable ContextSnapshot afterCompletion;

    private ExitStatus exit = ExitStatus.EXECUTING;

    StepListeners(StepRunner runner, AbstractStep step) {
        this.runner = runner;
        this.step = step;
        this.execution = runner.execution;
        this.owner = execution.owner();
        this.transaction = execution.callbackTransaction();
        this.afterCompletion = context().containsKey(AFTER_STEP) ? new ContextSnapshot(execution) : null;
    }

    /** Keeps these counts from {@code afterStep}, which has had them in an earlier launch. */
    static void markAsSeen(ExecutionContext context, Counts counts, long launch) {
        context.putString(
                COUNTS_SEEN,
                JsonMapper.shared().writeValueAsString(new Seen(launch, counts, counts, BatchStatus.UNKNOWN, 0)));
    }

    /** Tells whether the listeners have changed the step's context. */
    boolean beforeStep() {
        if (!runner.parts.hasListeners()) {
            return false;
        }
        ExecutionContext before = new ExecutionContext(context());
        Runnable listeners = () -> allListeners().beforeStep(execution);
        // A listener may clear the output of a step that it expects to start over.
        boolean repeats = context().get(BEFORE_STEP) instanceof Long launch
                && (launch == owner.launch() || StepStreams.passesOverItems(execution, runner.rules));
        if ((repeats || runner.rejects.isRerun()) && !runner.rules.isAtLeastOnce()) {
            ContextSnapshot committed = new ContextSnapshot(execution);
            transaction.callAndRollBack(listeners);
            committed.restoreValues();
        } else {
            transaction.call(
                    () -> {
                        listeners.run();
                        context().putLong(BEFORE_STEP, owner.launch());
                    },
                    () -> {});
        }
        // What the step stores next goes to the ledger, so a checkpoint that they have opened elsewhere must close.
        runner.transactions.close();
        // Not earlier, because a step-scoped listener may be built from what another puts in the context.
        if (runner.parts.listeners().stream()
                .map(JobStructure::withoutProxies)
                .anyMatch(listener -> JobStructure.isStock(listener, "ChunkTaskExecutorItemWriter"))) {
            throw new IllegalStateException(
                    "Step '%s' is refused, because its ChunkTaskExecutorItemWriter writes a chunk after its checkpoint has committed, so an interruption would lose it. Give the step the writer itself, and partition it for speed."
                            .formatted(execution.getStepName()));
        }
        before.put(BEFORE_STEP, context().get(BEFORE_STEP));
        return !before.equals(context());
    }

    /** Returns the step's exit status, with what the listeners have made of it. */
    ExitStatus afterStep(ExitStatus ofWork) {
        exit = ofWork;
        if (!runner.parts.hasListeners()) {
            return exit;
        }
        runner.files.beforeAfterStep();
        if (afterCompletion != null && execution.getStatus() == BatchStatus.COMPLETED) {
            return repeatAfterCompletion(afterCompletion);
        }
        Counts all = Counts.of(execution);
        BatchStatus workStatus = execution.getStatus();
        Seen last = seenInThisLaunch();
        boolean repeats = last != null && isRepeatOf(last);
        Counts seen = last == null ? Counts.NONE : repeats ? last.before() : last.counts();
        Runnable listeners = () -> {
            all.minus(seen).applyTo(execution);
            try {
                callAfterStep();
            } finally {
                Counts.of(execution).plus(seen).applyTo(execution);
            }
        };
        if (afterCompletion != null || repeats || !owner.endsHere(execution)) {
            callOnlyToRelease(listeners);
        } else {
            boolean workCompleted = workStatus == BatchStatus.COMPLETED;
            // A business database accepts a replaced node's commits for a while, but that node's failure is not the
            // step's.
            transaction.call(
                    listeners,
                    () -> owner.endsHere(execution) && (workCompleted || owner.isStillOwner()),
                    () -> progressWithMarks(workStatus, seen));
        }
        return exit;
    }

    /** Their writes are not to commit. They run even if the step's database is down. */
    private void callOnlyToRelease(Runnable listeners) {
        boolean[] called = {false};
        try {
            transaction.callAndRollBack(() -> {
                called[0] = true;
                listeners.run();
            });
        } catch (RuntimeException e) {
            if (called[0]) {
                throw e;
            }
            ThrowingSupplier.of(() -> runner.transactions.guards.refusingWrites(
                            "while its own is out of reach", Executors.callable(listeners, true)))
                    .get();
        }
    }

    /** Its first call has succeeded, and may have moved a file that this one misses. */
    private ExitStatus repeatAfterCompletion(ContextSnapshot committed) {
        String code = context().getString(AFTER_STEP);
        try {
            transaction.callAndRollBack(this::callAfterStep);
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(StepListeners.class)
                    .warn("afterStep has committed before, and failed when it was called again", e);
        }
        committed.restoreValues();
        execution.setStatus(BatchStatus.COMPLETED);
        return exit.getExitCode().equals(code) ? exit : new ExitStatus(code);
    }

    private void callAfterStep() {
        ExitStatus returned = allListeners().afterStep(execution);
        exit = returned == null ? exit : exit.and(returned);
    }

    /** The checkpoint must not hold what a failed transaction has left in memory. */
    private Progress progressWithMarks(BatchStatus workStatus, Counts seenBefore) {
        if (execution.getStatus() == BatchStatus.COMPLETED && workStatus == BatchStatus.COMPLETED) {
            // A listener may have written a trailer.
            runner.files.beforeCommit();
            context().putString(AFTER_STEP, exit.getExitCode());
            return Progress.of(execution);
        }
        Counts committed = runner.transactions.committedCounts();
        ExecutionContext stored = owner.committedContextOf(execution);
        stored.put(StepMarks.FINISHED, context().get(StepMarks.FINISHED));
        stored.put(BEFORE_STEP, context().get(BEFORE_STEP));
        Seen seen = new Seen(owner.launch(), committed, seenBefore, workStatus, owner.storedEndsOf(execution));
        stored.putString(COUNTS_SEEN, JsonMapper.shared().writeValueAsString(seen));
        return new Progress(committed, stored, false);
    }

    /** A partition that runs again in the same launch keeps its counts, but a listener that books them has had these. */
    private @Nullable Seen seenInThisLaunch() {
        Seen seen = context().get(COUNTS_SEEN) instanceof String json
                ? JsonMapper.shared().readValue(json, Seen.class)
                : null;
        return seen != null && seen.launch() == owner.launch() ? seen : null;
    }

    /** Tells whether that call's node was lost before it stored the step's end, and the step has ended alike again. */
    private boolean isRepeatOf(Seen last) {
        return last.status() == execution.getStatus()
                && last.counts().equals(runner.transactions.committedCounts())
                && last.storedEnds() == owner.storedEndsOf(execution);
    }

    /** A subclass of the step may give another one at each call. */
    private StepExecutionListener allListeners() {
        return (StepExecutionListener) requireNonNull(PrivateMember.STEP_GET_LISTENER.call(step));
    }

    private ExecutionContext context() {
        return execution.getExecutionContext();
    }
}
