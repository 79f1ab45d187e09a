package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.ContextPropagator;
import dev.partita.internal.model.Counts;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.ChunkItem.State;
import dev.partita.internal.writes.WriteGuard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.transaction.UnexpectedRollbackException;

/**
 * Takes one chunk from reading to its commit. Any failure rolls it back and fails the step. The chunks of a fault-tolerant
 * step are {@link RetryingChunkRun}s.
 */
class ChunkRun {

    /** The work of a {@code ChunkOrientedStep}: one chunk after another, until the input has ended. */
    record Loop(StepRunner runner, ChunkStepParts parts, StepStreams streams) implements StepWork {

        Loop(StepRunner runner, ChunkStepParts parts) {
            this(
                    runner,
                    parts,
                    new StepStreams(
                            runner,
                            parts.streams(),
                            parts.reader(),
                            "batch.chunkScanOffset",
                            parts.tolerance() != null));
        }

        @Override
        public void run() throws JobInterruptedException {
            streams.open();
            FencedStepExecution execution = runner.execution;
            execution
                    .getExecutionContext()
                    .put(ContextKeys.STEP_TYPE, runner.parts.step().getClass().getName());
            ChunkRun chunk = runner.finishedEarlier ? null : newChunk();
            while (chunk != null && !isInterrupted(execution)) {
                chunk = chunk.run();
            }
        }

        @Override
        public void close() {
            streams.close();
        }

        private ChunkRun newChunk() {
            return parts.tolerance() == null ? new ChunkRun(this) : new RetryingChunkRun(this);
        }

        private boolean isInterrupted(FencedStepExecution execution) {
            try {
                parts.interruption().checkInterrupted(execution);
            } catch (JobInterruptedException e) {
                execution.setTerminateOnly();
            }
            return execution.isTerminateOnly();
        }
    }

    final Loop loop;
    final ChunkStepParts parts;
    final ChunkStepParts.Listeners listeners;
    final FencedStepExecution execution;
    final StepTransactions transactions;

    /** The items of this transaction. */
    final List<ChunkItem> items = new ArrayList<>();

    final List<Throwable> skippedReads = new ArrayList<>();
    boolean inputEnded;
    Chunk<Object> outputs = new Chunk<>();

    ChunkRun(Loop loop) {
        this.loop = loop;
        this.parts = loop.parts();
        this.listeners = parts.listeners();
        this.execution = loop.runner().execution;
        this.transactions = loop.runner().transactions;
    }

    /** Runs this chunk's transaction. Returns the next one's, or null if there is none. */
    private @Nullable ChunkRun run() throws JobInterruptedException {
        Map<String, Object> committed =
                new HashMap<>(execution.getExecutionContext().toMap());
        try {
            begin();
            return workAndCommit();
        } catch (Exception | Error e) {
            if (transactions.isOpen()) {
                transactions.rollBackWorkAfter(e);
            }
            forgetUncommitted(committed);
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
                throw new JobInterruptedException("The step was interrupted while it was processing a chunk");
            }
            if (e instanceof Error error) {
                throw error;
            }
            throw e instanceof FatalStepExecutionException explained
                    ? explained
                    : new FatalStepExecutionException(failureMessage(), e);
        }
    }

    @Nullable
    ChunkRun workAndCommit() throws Exception {
        readAll();
        if (!items.isEmpty()) {
            processAll();
            writeAll();
        }
        return commit(List.of());
    }

    void begin() {
        transactions.beginWork(loop.streams().beforeTransaction() || parts.tolerance() != null);
    }

    /** Returns the one that Spring Batch has. */
    String failureMessage() {
        return "Unable to process chunk";
    }

    void readAll() throws Exception {
        while (items.size() + skippedReads.size() < parts.chunkSize() && !inputEnded) {
            readOne();
            if (loop.streams().reader().endsChunk()) {
                break;
            }
        }
    }

    void readOne() throws Exception {
        try {
            observe("spring.batch.item.read", () -> {
                callReadListeners(listeners.read()::beforeRead);
                Object item = callReader();
                inputEnded = item == null;
                if (item != null) {
                    ChunkItem read = new ChunkItem(item);
                    items.add(read);
                    execution.setReadCount(execution.getReadCount() + 1);
                    callReadListeners(() -> listeners.read().afterRead(read.input));
                }
                return item;
            });
        } catch (Exception e) {
            callReadListeners(() -> WriteGuard.allowing(() -> listeners.read().onReadError(e)));
            throw e;
        }
    }

    @Nullable
    Object callReader() throws Exception {
        return loop.streams().reader().read();
    }

    void callReadListeners(Runnable call) {
        call.run();
    }

    /** Calls {@code beforeChunk}, and processes the items that have no result yet. */
    void processAll() throws Exception {
        beforeChunk();
        loop.runner().beforeProcessing();
        AsyncTaskExecutor executor = parts.executor();
        if (executor != null) {
            processInParallel(executor);
        }
        processRest();
    }

    void processRest() throws Exception {
        for (ChunkItem item : items) {
            if (item.state == State.READ) {
                process(item);
            }
        }
    }

    void processInParallel(AsyncTaskExecutor executor) throws Exception {
        List<Future<?>> tasks = new ArrayList<>();
        try {
            for (ChunkItem item : items) {
                if (item.state == State.READ) {
                    tasks.add(executor.submit(() -> execution.callInScope(() -> {
                        try (ContextPropagator.Scope ignored = execution.owner().enterContext()) {
                            return transactions.onOtherThread(() -> {
                                process(item);
                                return item;
                            });
                        }
                    })));
                }
            }
            for (Future<?> task : tasks) {
                task.get();
            }
        } catch (InterruptedException e) {
            tasks.forEach(task -> task.cancel(true));
            throw e;
        } catch (ExecutionException e) {
            tasks.forEach(task -> task.cancel(false));
            throw e;
        }
    }

    void process(ChunkItem item) throws Exception {
        try {
            observe("spring.batch.item.process", () -> {
                listeners.process().beforeProcess(item.input);
                item.output = callProcessor(item);
                listeners.process().afterProcess(item.input, item.output);
                return item;
            });
            item.state = item.output == null ? State.FILTERED : State.PROCESSED;
        } catch (Exception e) {
            processingFailed(
                    item, () -> WriteGuard.allowing(() -> listeners.process().onProcessError(item.input, e)), e);
        }
    }

    @Nullable
    Object callProcessor(ChunkItem item) throws Exception {
        return parts.processor().process(item.input);
    }

    /** @param report calls the error listeners */
    void processingFailed(ChunkItem item, Runnable report, Exception failure) throws Exception {
        report.run();
        throw failure;
    }

    void writeAll() throws Exception {
        try {
            observe("spring.batch.chunk.write", this::writeOutputs);
            afterChunk();
        } catch (Exception e) {
            if (parts.executor() == null && !outputs.isEmpty()) {
                WriteGuard.allowing(() -> listeners.chunk().onChunkError(e, outputs));
            }
            throw e;
        }
    }

    Chunk<Object> writeOutputs() throws Exception {
        try {
            beforeWrite();
            callWriter();
            requireCommittable();
            listeners.write().afterWrite(outputs);
            return outputs;
        } catch (Exception e) {
            WriteGuard.allowing(() -> listeners.write().onWriteError(e, outputs));
            throw e;
        }
    }

    void beforeWrite() {
        collectOutputs();
        listeners.write().beforeWrite(outputs);
    }

    void callWriter() throws Exception {
        loop.runner().files.beforeWrite();
        parts.writer().write(outputs);
    }

    /**
     * Commits, and returns the chunk that is to be read next, if there is one.
     *
     * @param later the items that have been read, and that later transactions of a scan are to write
     */
    @Nullable
    ChunkRun commit(List<ChunkItem> later) {
        Counts added = new Counts(
                0,
                outputs.size(),
                count(State.FILTERED),
                // Spring Batch counts a scan as one commit, and does not count a chunk without items.
                later.isEmpty() && !items.isEmpty() ? 1 : 0,
                skippedReads.size(),
                count(State.SKIPPED_IN_PROCESS),
                count(State.SKIPPED_IN_WRITE));
        Counts.of(execution).plus(added).applyTo(execution);
        // A reader that has been told to stop may have ended early.
        boolean last = inputEnded && later.isEmpty() && !execution.sawStop();
        loop.streams()
                .commit(
                        last,
                        later.stream().map(ChunkItem::firstRead).toList(),
                        items.stream()
                                .filter(item -> item.state != State.PROCESSED)
                                .map(ChunkItem::firstRead)
                                .toList());
        return inputEnded ? null : loop.newChunk();
    }

    /** As under stock Spring Batch, a failed step's counts still include the reads and skips of its last chunk. */
    private void forgetUncommitted(Map<String, Object> committed) {
        transactions.forgetUncommittedCounts();
        Counts counts = transactions.committedCounts();
        execution.setReadSkipCount(counts.readSkips() + skippedReads.size());
        execution.setProcessSkipCount(counts.processSkips() + count(State.SKIPPED_IN_PROCESS));
        execution.setWriteSkipCount(counts.writeSkips());
        ExecutionContext context = execution.getExecutionContext();
        List.copyOf(context.toMap().keySet()).forEach(context::remove);
        committed.forEach(context::put);
    }

    /** Spring Batch calls no chunk listeners under a task executor. */
    void beforeChunk() {
        if (parts.executor() == null) {
            Chunk<Object> inputs = new Chunk<>();
            items.forEach(item -> inputs.add(item.input));
            listeners.chunk().beforeChunk(inputs);
        }
    }

    void afterChunk() {
        if (parts.executor() == null) {
            listeners.chunk().afterChunk(outputs);
        }
    }

    void collectOutputs() {
        outputs = new Chunk<>();
        for (ChunkItem item : items) {
            if (item.state == State.PROCESSED) {
                outputs.add(requireNonNull(item.output));
            }
        }
    }

    void requireCommittable() {
        if (transactions.isRollbackOnly()) {
            throw new UnexpectedRollbackException(
                    "The write completed without an exception, but the transaction is rollback-only");
        }
    }

    long count(State state) {
        long count = 0;
        for (ChunkItem item : items) {
            count += item.state == state ? 1 : 0;
        }
        return count;
    }

    private <T extends @Nullable Object> T observe(String name, Callable<T> work) throws Exception {
        return loop.runner().observations.observe(name, work);
    }
}
