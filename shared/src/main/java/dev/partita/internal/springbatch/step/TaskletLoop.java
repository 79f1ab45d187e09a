package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.reader.StepReader;
import dev.partita.internal.springbatch.step.StepOwner.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.scope.context.StepContextRepeatCallback;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.tasklet.StoppableTasklet;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.batch.infrastructure.repeat.support.RepeatSynchronizationManager;

/** The work of a {@code TaskletStep}: one transaction for each call of its tasklet, until that has finished. */
@SuppressWarnings("removal") // A tasklet step calls the methods of ChunkListener that take a ChunkContext.
final class TaskletLoop implements StepWork {

    /** The context's mark that {@code afterChunk}, which follows a commit, may not have run for the last one. */
    static final String AFTER_CHUNK_DUE = "partita.afterChunkDue";

    private final StepRunner runner;
    private final TaskletStepParts parts;
    private final FencedStepExecution execution;
    private final StepTransactions transactions;
    private final StepStreams streams;

    private Tasklet tasklet;

    /** The step's exception handler may swallow an exception, and must not be able to go on after one of these. */
    private @Nullable Exception fatal;

    /** The items that have been filtered or skipped since the last commit. */
    private final List<Object> dropped = new ArrayList<>();

    /** Those of them that could not be written. */
    private final List<Object> unwritable = new ArrayList<>();

    TaskletLoop(StepRunner runner, TaskletStepParts parts) {
        this.runner = runner;
        this.parts = parts;
        this.execution = runner.execution;
        this.transactions = runner.transactions;
        this.tasklet = parts.tasklet();
        this.streams = parts.chunks() == null
                ? new StepStreams(runner, parts.streams(), null, "", false)
                : new StepStreams(
                        runner,
                        parts.streams(),
                        parts.chunks().reader(),
                        ChunkTaskletParts.SCAN_OFFSET_KEY,
                        parts.chunks().maySkip());
    }

    @Override
    public void run() throws Exception {
        streams.open();
        ExecutionContext context = execution.getExecutionContext();
        context.put(ContextKeys.TASKLET_TYPE, tasklet.getClass().getName());
        context.put(ContextKeys.STEP_TYPE, runner.parts.step().getClass().getName());
        if (context.containsKey(AFTER_CHUNK_DUE)) {
            afterChunk(new ChunkContext(Objects.requireNonNull(StepSynchronizationManager.getContext())));
        }
        if (runner.finishedEarlier) {
            return;
        }
        if (parts.chunks() != null) {
            tasklet = parts.chunks().reading(this::read, this::beforeProcessing, dropped, unwritable);
        }
        // Spring Batch saves a reader's state on opening it, so listeners find it even if the first chunk fails.
        Map<String, Object> asOpened = parts.chunks() == null ? Map.of() : streams.unsavedStateOfReaders();
        try {
            repeat();
        } catch (Exception | Error e) {
            asOpened.forEach((key, value) -> context.put(key, requireNonNullElse(context.get(key), value)));
            throw e;
        }
    }

    private void repeat() throws Exception {
        parts.loop().iterate(new StepContextRepeatCallback(execution) {
            @Override
            public RepeatStatus doInChunkContext(RepeatContext repeat, ChunkContext chunk) throws Exception {
                return fatal != null ? RepeatStatus.FINISHED : next(chunk);
            }
        });
        if (fatal != null) {
            throw fatal;
        }
    }

    @Override
    public void close() {
        streams.close();
    }

    private RepeatStatus next(ChunkContext chunk) throws Exception {
        parts.interruption().checkInterrupted(execution);
        try {
            transactions.beginWork(streams.beforeTransaction());
        } catch (RuntimeException e) {
            throw endWith(new FatalStepExecutionException("The chunk could not begin", e));
        }
        RepeatStatus status;
        try {
            status = callAndCommit(chunk);
        } catch (Exception | Error e) {
            if (parts.listener() != null && !NodeKilledException.caused(e)) {
                parts.listener().afterChunkError(chunk);
            }
            throw e;
        }
        afterChunk(chunk);
        parts.interruption().checkInterrupted(execution);
        return status;
    }

    private RepeatStatus callAndCommit(ChunkContext chunk) throws Exception {
        RepeatStatus status;
        try {
            status = call(chunk);
        } catch (Exception | Error e) {
            chunk.setAttribute(ChunkListener.ROLLBACK_EXCEPTION_KEY, e);
            try {
                transactions.rollBackWorkAfter(e);
            } catch (RuntimeException broken) {
                throw endWith(broken);
            }
            // The deprecated builder remembers a failed item for later executions, unless it gets as far as its skip.
            if (e instanceof Exception failure
                    && (parts.chunks() == null ? transactions.isFatal(e) : transactions.guards.isRefusal(e))) {
                throw endWith(failure);
            }
            throw e;
        }
        execution.incrementCommitCount();
        execution.getExecutionContext().put(AFTER_CHUNK_DUE, parts.listener() == null ? null : true);
        List<?> unwritten = parts.chunks() == null ? List.of() : ChunkTaskletParts.unwrittenIn(chunk);
        ChunkTaskletParts.addItems(transactions.skips, unwritable);
        try {
            streams.commit(!status.isContinuable(), unwritten, dropped);
        } catch (RuntimeException e) {
            transactions.forgetUncommittedCounts();
            throw endWith(e);
        }
        dropped.clear();
        return status;
    }

    private RepeatStatus call(ChunkContext chunk) throws Exception {
        if (parts.listener() != null) {
            parts.listener().beforeChunk(chunk);
        }
        StepContribution contribution = execution.createStepContribution();
        if (tasklet instanceof StoppableTasklet stoppable) {
            execution.stopTaskletWith(() -> stoppable.stop(execution));
        }
        RepeatStatus status;
        try {
            status = requireNonNullElse(tasklet.execute(contribution, chunk), RepeatStatus.FINISHED);
        } catch (Exception e) {
            if (parts.attribute().rollbackOn(e) || transactions.isFatal(e)) {
                throw e;
            }
            status = RepeatStatus.CONTINUABLE;
        } finally {
            execution.stopTaskletWith(null);
            execution.apply(contribution);
        }
        if (fatal != null) {
            throw fatal;
        }
        if (!status.isContinuable() && execution.sawStop()) {
            String reason = "The tasklet returned after it was told to stop, and was rolled back";
            throw endWith(new FatalStepExecutionException(reason, new JobInterruptedException(reason)));
        }
        return status;
    }

    private void afterChunk(ChunkContext chunk) {
        ChunkListener<?, ?> listener = parts.listener();
        execution.getExecutionContext().remove(AFTER_CHUNK_DUE);
        if (listener != null) {
            execution
                    .callbackTransaction()
                    .call(
                            () -> listener.afterChunk(chunk),
                            () -> true,
                            () -> new Progress(transactions.committedCounts(), execution.getExecutionContext(), true));
        }
    }

    /** An item that is skipped because of an outage would be lost, so such a failure ends the input, and the step. */
    private @Nullable Object read() throws Exception {
        StepReader reader = streams.reader();
        try {
            Object item = fatal == null ? reader.read() : null;
            if (reader.endsChunk()) {
                Objects.requireNonNull(RepeatSynchronizationManager.getContext())
                        .setCompleteOnly();
            }
            return item;
        } catch (Exception e) {
            throw transactions.isFatal(e) ? endWith(e) : e;
        }
    }

    private void beforeProcessing() {
        runner.beforeProcessing();
        runner.files.beforeWrite();
    }

    private Exception endWith(Exception failure) {
        if (fatal == null) {
            fatal = failure;
        }
        return fatal;
    }
}
