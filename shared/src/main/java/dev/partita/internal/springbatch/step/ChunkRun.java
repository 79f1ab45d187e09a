package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.ContextPropagator;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Failure;
import dev.partita.internal.objects.Snapshot;
import dev.partita.internal.springbatch.step.ChunkItem.State;
import dev.partita.internal.writes.Entities;
import dev.partita.internal.writes.WriteCounter;
import dev.partita.internal.writes.WriteGuard;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.core.step.skip.NonSkippableProcessException;
import org.springframework.batch.core.step.skip.NonSkippableReadException;
import org.springframework.batch.core.step.skip.NonSkippableWriteException;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.core.retry.RetryException;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.core.retry.Retryable;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.backoff.BackOff;

/**
 * Takes one chunk from reading to its commit, and decides its retries and skips.
 *
 * <p>A retry is a new transaction, which is right under every transaction manager. The failed one is rolled back, and the
 * items are put back as they were. If anything before the write has written too, all that is repeated; otherwise the
 * processor's results are kept. When a write fails in a way that may be skipped, a scan follows: each item becomes a chunk
 * of its own.
 */
final class ChunkRun {

    private final StepRun run;
    private final ChunkStepParts parts;
    private final ChunkStepParts.Listeners listeners;
    private final ChunkStepParts.@Nullable Tolerance tolerance;
    private final StepStreams streams;
    private final FencedStepExecution execution;
    private final StepTransactions transactions;

    /** The items of this transaction. */
    private final List<ChunkItem> items = new ArrayList<>();

    /** During a scan, the items that later transactions are to write. */
    private final List<ChunkItem> later = new ArrayList<>();

    /** In the first transaction of a scan, the items that had been filtered or skipped before it. */
    private final List<ChunkItem> dropped = new ArrayList<>();

    private final List<Throwable> skippedReads = new ArrayList<>();

    /** The calls of read listeners, which are repeated after a rollback if any of them may have written. */
    private final List<Runnable> readCallbacks = new ArrayList<>();

    private boolean scanning;
    private boolean inputEnded;
    private boolean readerWrote;
    private boolean readListenersWrote;
    private boolean spoiled;
    private boolean processesAgain;
    private volatile @Nullable Exception fatal;
    private WriteCounter.Mark afterReading = new WriteCounter.Mark(0, 0);
    private int waitingAfterReading;
    private @Nullable ContextSnapshot contextAsRead;
    private @Nullable ContextSnapshot contextAsProcessed;
    private Chunk<Object> outputs = new Chunk<>();

    ChunkRun(StepRun run, ChunkStepParts parts, StepStreams streams) {
        this.run = run;
        this.parts = parts;
        this.listeners = parts.listeners();
        this.tolerance = parts.tolerance();
        this.streams = streams;
        this.execution = run.execution();
        this.transactions = run.transactions();
    }

    /** Runs this chunk's transaction. Returns the next one's, or null if there is none. */
    @Nullable
    ChunkRun run() throws JobInterruptedException {
        Map<String, Object> committed =
                new HashMap<>(execution.getExecutionContext().toMap());
        try {
            begin();
            if (scanning) {
                writeAlone();
            } else if (!readProcessAndWrite()) {
                return scan();
            }
            commit();
            return next();
        } catch (Exception | Error e) {
            if (transactions.isOpen()) {
                run.progress().rollBackAfter(e);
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
                    : new FatalStepExecutionException("Unable to process chunk" + (scanning ? " during scan" : ""), e);
        }
    }

    /** Returns false if the write has failed, and a scan is to find the items to skip. */
    private boolean readProcessAndWrite() throws Exception {
        int waitingBeforeReading = tolerance == null ? 0 : waitingForCommit();
        while (items.size() + skippedReads.size() < parts.chunkSize() && !inputEnded) {
            readOne();
            if (streams.reader().endsChunk()) {
                break;
            }
        }
        if (items.isEmpty()) {
            return true;
        }
        if (tolerance != null) {
            // What listeners have written would be taken for the reader's.
            boolean taken =
                    readerWrote || (!readListenersWrote && streams.reader().mayConsume() && writesOfReaderShow());
            items.forEach(item -> item.noteAsRead(taken));
            if (!readListenersWrote && transactions.writes().seesAll() && waitingForCommit() == waitingBeforeReading) {
                readCallbacks.clear();
            }
            contextAsRead = new ContextSnapshot(execution);
        }
        processAll();
        try {
            observe("spring.batch.chunk.write", this::writeWithRetries);
            afterChunk();
            return true;
        } catch (Exception e) {
            if (parts.executor() == null && !outputs.isEmpty()) {
                WriteGuard.allowing(() -> listeners.chunk().onChunkError(e, outputs));
            }
            if (e instanceof RetryException failed && maySkip(failed, -1)) {
                run.progress().rollBackAfter(e);
                return false;
            }
            throw e;
        }
    }

    private void readOne() throws Exception {
        try {
            observe("spring.batch.item.read", () -> {
                callReadListeners(listeners.read()::beforeRead);
                WriteCounter.Mark before = transactions.writes().mark();
                Object item = withRetries("read", streams.reader()::read);
                inputEnded = item == null;
                if (item != null) {
                    ChunkItem read = new ChunkItem(item);
                    readerWrote |= transactions.writes().sentWriteSince(before);
                    items.add(read);
                    execution.setReadCount(execution.getReadCount() + 1);
                    callReadListeners(() -> listeners.read().afterRead(read.input));
                }
                return item;
            });
        } catch (Exception e) {
            callReadListeners(() -> WriteGuard.allowing(() -> listeners.read().onReadError(e)));
            if (!(e instanceof RetryException failed) || fatal != null) {
                throw fatal != null ? fatal : e;
            }
            if (!maySkip(failed, skipCount())) {
                throw fatal != null
                        ? fatal
                        : new NonSkippableReadException("Skip policy rejected skipping item", failed.getCause());
            }
            skippedReads.add(failed.getCause());
        }
    }

    /** Under an ORM, only PostgreSQL can be asked. */
    private boolean writesOfReaderShow() {
        return transactions.writes().canTell() && transactions.writes().hasWrittenAtAll();
    }

    private void callReadListeners(Runnable call) {
        WriteCounter.Mark before = transactions.writes().mark();
        call.run();
        if (tolerance != null) {
            readListenersWrote |= transactions.writes().sentWriteSince(before);
            readCallbacks.add(call);
        }
    }

    /** Calls {@code beforeChunk}, and processes the items that have no result yet. */
    private void processAll() throws Exception {
        markEndOfReading();
        beforeChunk();
        run.beforeProcessing();
        AsyncTaskExecutor executor = parts.executor();
        if (executor != null && !scanning) {
            processInParallel(executor);
        }
        processRest();
    }

    /** After a rollback, earlier items may have lost their results, so it always looks for the first without one. */
    private void processRest() throws Exception {
        for (int place = 0; place < items.size(); place++) {
            if (items.get(place).state == State.READ) {
                process(items.get(place));
            }
            if (spoiled) {
                restart();
                place = -1;
            }
        }
    }

    private void processInParallel(AsyncTaskExecutor executor) throws Exception {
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

    private void process(ChunkItem item) throws Exception {
        boolean hadOutput = item.output != null;
        try {
            observe("spring.batch.item.process", () -> {
                listeners.process().beforeProcess(item.input);
                Snapshot asGiven = Snapshot.of(tolerance == null || item.managed ? null : item.input);
                int[] tries = {0};
                item.output = withRetries("process", () -> {
                    if (tries[0]++ > 0 && !spoiled) {
                        asGiven.restore();
                    }
                    return callProcessor(item);
                });
                listeners.process().afterProcess(item.input, item.output);
                return item;
            });
        } catch (Exception e) {
            boolean skips = e instanceof RetryException failed && maySkip(failed, skipCount());
            if (skips) {
                item.state = State.SKIPPED_IN_PROCESS;
                item.skippedBy = e.getCause();
                item.skippedForGood = spoiled && isAborted(e);
                // What it has written before it threw stays, as under stock Spring Batch, if it can.
                spoiled = item.skippedForGood;
                if (spoiled) {
                    restart();
                    processRest();
                }
            }
            Runnable report =
                    () -> WriteGuard.allowing(() -> listeners.process().onProcessError(item.input, e));
            WriteCounter.Mark before = transactions.writes().mark();
            report.run();
            item.errorReport = item.skippedForGood && transactions.writes().mayHaveWrittenSince(before) ? report : null;
            if (skips) {
                return;
            }
            throw fatal != null
                    ? fatal
                    : e instanceof RetryException
                            ? new NonSkippableProcessException(
                                    "Skip policy rejected skipping item", requireNonNull(e.getCause()))
                            : e;
        }
        if (item.output == null
                && hadOutput
                && !(scanning && requireNonNull(tolerance).processorIsTransactional())) {
            throw endWith(
                    new IllegalStateException(
                            "After a rollback, the processor has filtered an item that it had passed before, so it seems to remember items in memory. The item is not dropped: a restart goes on from the last commit."));
        }
        item.state = item.output == null ? State.FILTERED : State.PROCESSED;
    }

    private @Nullable Object callProcessor(ChunkItem item) throws Exception {
        if (!transactions.isOpenOnThisThread()) {
            return parts.processor().process(item.input);
        }
        if (spoiled) {
            orEnd(() -> {
                restart();
                for (ChunkItem earlier : List.copyOf(items.subList(0, items.indexOf(item)))) {
                    if (earlier.state == State.READ) {
                        process(earlier);
                    }
                }
                listeners.process().beforeProcess(item.input);
            });
        }
        WriteCounter.Mark before = transactions.writes().mark();
        try {
            return parts.processor().process(item.input);
        } catch (Exception e) {
            spoiled = tolerance != null && (isAborted(e) || mayHaveWrittenSince(before));
            processesAgain |= spoiled;
            throw e;
        }
    }

    private Chunk<Object> writeWithRetries() throws Exception {
        try {
            beforeWrite();
            withRetries("write", () -> {
                if (spoiled) {
                    orEnd(() -> {
                        restart();
                        if (processesAgain) {
                            processRest();
                            beforeWrite();
                        }
                    });
                }
                return callWriter();
            });
            requireCommittable();
            listeners.write().afterWrite(outputs);
            return outputs;
        } catch (Exception e) {
            WriteGuard.allowing(() -> listeners.write().onWriteError(e, outputs));
            throw fatal != null ? fatal : e;
        }
    }

    private void beforeWrite() {
        collectOutputs();
        listeners.write().beforeWrite(outputs);
        if (tolerance != null) {
            processesAgain |= waitingForCommit() > waitingAfterReading || mayHaveWrittenSince(afterReading);
            contextAsProcessed = new ContextSnapshot(execution);
            items.forEach(ChunkItem::noteAsProcessed);
        }
    }

    private Chunk<Object> callWriter() throws Exception {
        run.progress().files().beforeWrite();
        List<Object> given = tolerance == null ? List.of() : outputs.getItems();
        try {
            parts.writer().write(outputs);
            return outputs;
        } catch (Exception e) {
            spoiled = true;
            // The writer may have taken items out of it.
            outputs = tolerance == null ? outputs : new Chunk<>(given);
            throw e;
        }
    }

    /** Rolls back, and begins a new transaction in which the items are ready to be processed or written again. */
    private void restart() throws Exception {
        spoiled = false;
        execution.incrementRollbackCount();
        transactions.rollBack();
        begin();
        redoReading();
        if (!processesAgain) {
            requireNonNull(contextAsProcessed).restore();
            items.forEach(ChunkItem::restoreAsProcessed);
            return;
        }
        requireNonNull(contextAsRead).restore();
        forgetResults(items);
        beforeChunk();
    }

    private void redoReading() throws Exception {
        for (ChunkItem item : items) {
            if (item.takenInTransaction && !item.hasContentOf(streams.reader().readAgain())) {
                throw endWith(
                        new IllegalStateException(
                                "The chunk cannot be tried again, because its reader writes, and after the rollback gave other items. Nothing of the chunk has committed, and a restart goes on from there."));
            }
        }
        for (ChunkItem item : items) {
            if (item.managed) {
                item.input = requireNonNull(
                        Entities.reload(item.input), "An entity of the chunk has been deleted before its retry");
            }
        }
        readCallbacks.forEach(Runnable::run);
        Stream.concat(items.stream(), dropped.stream())
                .map(item -> item.errorReport)
                .filter(Objects::nonNull)
                .forEach(Runnable::run);
        markEndOfReading();
    }

    /** In reverse order, because items may share an object. */
    private static void forgetResults(List<ChunkItem> items) {
        for (int place = items.size() - 1; place >= 0; place--) {
            ChunkItem item = items.get(place);
            item.restoreAsRead();
            if (!item.skippedForGood) {
                item.state = State.READ;
            }
        }
    }

    /** Returns the first transaction of the scan. It also commits what this chunk has filtered and skipped. */
    private ChunkRun scan() {
        boolean again = processesAgain || requireNonNull(tolerance).processorIsTransactional();
        List<ChunkItem> left = new ArrayList<>(items);
        if (!processesAgain) {
            left.removeIf(item -> item.state != State.PROCESSED && !item.takenInTransaction);
        }
        if (again) {
            requireNonNull(contextAsRead).restore();
            forgetResults(left);
        } else {
            requireNonNull(contextAsProcessed).restore();
            left.forEach(ChunkItem::restoreAsProcessed);
        }
        ChunkRun first = scanOf(left);
        items.stream().filter(item -> !left.contains(item)).forEach(first.dropped::add);
        first.skippedReads.addAll(skippedReads);
        first.readCallbacks.addAll(readCallbacks);
        return first;
    }

    private ChunkRun scanOf(List<ChunkItem> left) {
        ChunkRun next = new ChunkRun(run, parts, streams);
        next.scanning = true;
        next.inputEnded = inputEnded;
        left.stream().limit(1).forEach(next.items::add);
        left.stream().skip(1).forEach(next.later::add);
        return next;
    }

    /** A scan's write is not retried. If it fails and is skipped, a new transaction commits the skip. */
    private void writeAlone() throws Exception {
        redoReading();
        contextAsRead = new ContextSnapshot(execution);
        items.stream()
                .filter(item -> item.state == State.READ)
                .forEach(item -> item.noteAsRead(item.takenInTransaction));
        processAll();
        collectOutputs();
        if (outputs.isEmpty()) {
            afterChunk();
            return;
        }
        listeners.write().beforeWrite(outputs);
        try {
            callWriter();
            requireCommittable();
        } catch (Exception e) {
            boolean skips = maySkip(e, skipCount());
            WriteGuard.allowing(() -> {
                if (!skips) {
                    listeners.write().onWriteError(e, outputs);
                }
                if (parts.executor() == null) {
                    listeners.chunk().onChunkError(e, outputs);
                }
            });
            if (!skips) {
                throw fatal != null ? fatal : new NonSkippableWriteException("Skip policy rejected skipping item", e);
            }
            run.progress().rollBackAfter(e);
            contextAsRead.restore();
            items.get(0).state = State.SKIPPED_IN_WRITE;
            items.get(0).skippedBy = e;
            outputs = new Chunk<>();
            begin();
            redoReading();
            return;
        }
        listeners.write().afterWrite(outputs);
        afterChunk();
    }

    /** Skip listeners hear of a skip in the transaction that commits it, so that the rows which they write count once. */
    private void commit() {
        items.addAll(dropped);
        skippedReads.forEach(listeners.skip()::onSkipInRead);
        for (ChunkItem item : items) {
            if (item.state == State.SKIPPED_IN_PROCESS) {
                listeners.skip().onSkipInProcess(item.input, requireNonNull(item.skippedBy));
            } else if (item.state == State.SKIPPED_IN_WRITE) {
                listeners.skip().onSkipInWrite(requireNonNull(item.output), requireNonNull(item.skippedBy));
            }
        }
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
        streams.commit(
                // A reader that has been told to stop may have ended early.
                inputEnded && later.isEmpty() && !execution.sawStop(),
                later.stream().map(ChunkItem::firstRead).toList(),
                items.stream()
                        .filter(item -> item.state != State.PROCESSED)
                        .map(ChunkItem::firstRead)
                        .toList());
    }

    private @Nullable ChunkRun next() {
        return !later.isEmpty() ? scanOf(later) : inputEnded ? null : new ChunkRun(run, parts, streams);
    }

    /** As under stock Spring Batch, a failed step's counts still include the reads and skips of its last chunk. */
    private void forgetUncommitted(Map<String, Object> committed) {
        Counts counts = run.progress().committedCounts();
        execution.setWriteCount(counts.written());
        execution.setFilterCount(counts.filtered());
        execution.setCommitCount(counts.commits());
        execution.setReadSkipCount(counts.readSkips() + skippedReads.size());
        execution.setProcessSkipCount(counts.processSkips() + count(State.SKIPPED_IN_PROCESS));
        execution.setWriteSkipCount(counts.writeSkips());
        ExecutionContext context = execution.getExecutionContext();
        List.copyOf(context.toMap().keySet()).forEach(context::remove);
        committed.forEach(context::put);
    }

    private void markEndOfReading() {
        afterReading = transactions.writes().mark();
        waitingAfterReading = tolerance == null ? 0 : waitingForCommit();
    }

    /** Counts what waits for the commit, such as a file's lines or an event, and would be dropped by a rollback. */
    private static int waitingForCommit() {
        return TransactionSynchronizationManager.isSynchronizationActive()
                ? TransactionSynchronizationManager.getSynchronizations().size()
                : 0;
    }

    /** An ORM's writes cannot be seen, so it is taken to have written unless the step says that its processor does not. */
    private boolean mayHaveWrittenSince(WriteCounter.Mark mark) {
        WriteCounter writes = transactions.writes();
        return writes.hasWrittenSince(mark)
                || (!writes.seesAll()
                        && (requireNonNull(tolerance).processorIsTransactional()
                                || items.stream().anyMatch(item -> item.managed)));
    }

    private void begin() {
        run.progress().begin(streams.beforeTransaction() || tolerance != null);
    }

    /** Spring Batch calls no chunk listeners under a task executor. */
    private void beforeChunk() {
        if (parts.executor() == null) {
            Chunk<Object> inputs = new Chunk<>();
            items.forEach(item -> inputs.add(item.input));
            listeners.chunk().beforeChunk(inputs);
        }
    }

    private void afterChunk() {
        if (parts.executor() == null) {
            listeners.chunk().afterChunk(outputs);
        }
    }

    private void collectOutputs() {
        outputs = new Chunk<>();
        for (ChunkItem item : items) {
            if (item.state == State.PROCESSED) {
                outputs.add(requireNonNull(item.output));
            }
        }
    }

    private void requireCommittable() {
        if (transactions.isRollbackOnly()) {
            throw new UnexpectedRollbackException(
                    "The write completed without an exception, but the transaction is rollback-only");
        }
    }

    private boolean isAborted(Exception failure) {
        return transactions.isOpenOnThisThread()
                && (transactions.isRollbackOnly()
                        || Failure.causes(failure).stream().anyMatch(SQLException.class::isInstance));
    }

    private boolean maySkip(Exception failure, long skipsSoFar) {
        Throwable cause = failure instanceof RetryException ? requireNonNull(failure.getCause()) : failure;
        if (fatal == null && transactions.isFatal(cause)) {
            fatal = failure;
        }
        return fatal == null && tolerance != null && tolerance.skips().shouldSkip(cause, skipsSoFar);
    }

    private long skipCount() {
        return execution.getSkipCount() + skippedReads.size() + count(State.SKIPPED_IN_PROCESS);
    }

    private long count(State state) {
        long count = 0;
        for (ChunkItem item : items) {
            count += item.state == state ? 1 : 0;
        }
        return count;
    }

    private <T extends @Nullable Object> T withRetries(String operation, Callable<T> call) throws Exception {
        if (tolerance == null) {
            return call.call();
        }
        RetryTemplate template = new RetryTemplate(new UnlessFatal(tolerance.retries()));
        template.setRetryListener(tolerance.retryListener());
        return template.execute(new Retryable<T>() {
            @Override
            public T execute() throws Exception {
                return call.call();
            }

            @Override
            public String getName() {
                return "Retryable " + operation + " operation";
            }
        });
    }

    private <T extends @Nullable Object> T observe(String name, Callable<T> work) throws Exception {
        return run.observations().observe(name, work);
    }

    private interface Preparation {
        void run() throws Exception;
    }

    /** A failure in getting ready for a retry is no failure of the operation that is retried. */
    private void orEnd(Preparation preparation) throws Exception {
        try {
            preparation.run();
        } catch (Exception e) {
            throw endWith(e);
        }
    }

    private Exception endWith(Exception failure) {
        if (fatal == null) {
            fatal = failure;
        }
        return requireNonNull(fatal);
    }

    private final class UnlessFatal implements RetryPolicy {

        private final RetryPolicy ofStep;

        UnlessFatal(RetryPolicy ofStep) {
            this.ofStep = ofStep;
        }

        @Override
        public boolean shouldRetry(Throwable failure) {
            if (fatal == null && failure instanceof Exception exception && transactions.isRefusal(failure)) {
                fatal = exception;
            }
            return fatal == null && ofStep.shouldRetry(failure);
        }

        @Override
        public Duration getTimeout() {
            return ofStep.getTimeout();
        }

        @Override
        public BackOff getBackOff() {
            return ofStep.getBackOff();
        }
    }
}
