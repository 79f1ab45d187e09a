package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Reject.Phase;
import dev.partita.internal.model.Skip;
import dev.partita.internal.objects.Snapshot;
import dev.partita.internal.springbatch.step.ChunkItem.State;
import dev.partita.internal.writes.Entities;
import dev.partita.internal.writes.WriteCounter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.skip.NonSkippableProcessException;
import org.springframework.batch.core.step.skip.NonSkippableReadException;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.core.retry.RetryException;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.core.retry.Retryable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.backoff.BackOff;

/**
 * A chunk of a fault-tolerant step. It decides which reads, items and writes are retried or skipped.
 *
 * <p>A retry is a new transaction, which is right under every transaction manager. The failed one is rolled back, and the
 * items are put back as they were. If anything before the write has written too, all that is repeated; otherwise the
 * processor's results are kept. When a write fails in a way that may be skipped, a {@link ScanningChunkRun} follows.
 */
class RetryingChunkRun extends ChunkRun {

    final ChunkStepParts.Tolerance tolerance;

    /** The calls of listeners that are repeated after a rollback, because they may have written. */
    final List<Runnable> readCallbacks = new ArrayList<>();

    @Nullable
    ContextSnapshot contextAsRead;

    private @Nullable ContextSnapshot contextAsProcessed;
    private boolean readerWrote;
    private boolean readListenersWrote;

    /** Whether the open transaction must be rolled back before anything is tried again. */
    private boolean spoiled;

    private boolean processesAgain;

    /** A failure that no retry or skip may pass over. */
    private volatile @Nullable Exception fatal;

    private WriteCounter.Mark afterReading = new WriteCounter.Mark(0, 0);
    private int waitingAfterReading;

    RetryingChunkRun(Loop loop) {
        super(loop);
        this.tolerance = requireNonNull(parts.tolerance());
    }

    @Override
    @Nullable
    ChunkRun workAndCommit() throws Exception {
        int waitingBeforeReading = waitingForCommit();
        readAll();
        if (items.isEmpty()) {
            return commit(List.of());
        }
        // What listeners have written would be taken for the reader's.
        boolean taken =
                readerWrote || (!readListenersWrote && loop.streams().reader().mayConsume() && writesOfReaderShow());
        items.forEach(item -> item.noteAsRead(taken));
        if (!readListenersWrote && transactions.writes().seesAll() && waitingForCommit() == waitingBeforeReading) {
            readCallbacks.clear();
        }
        contextAsRead = new ContextSnapshot(execution);
        markEndOfReading();
        processAll();
        try {
            writeAll();
        } catch (RetryException e) {
            if (!maySkip(e, -1)) {
                throw e;
            }
            transactions.rollBackWorkAfter(e);
            return scan();
        }
        return commit(List.of());
    }

    @Override
    void readOne() throws Exception {
        try {
            super.readOne();
        } catch (Exception e) {
            if (!(e instanceof RetryException failed) || fatal != null) {
                throw fatalOr(e);
            }
            if (!maySkip(failed, skipCount())) {
                throw fatalOr(new NonSkippableReadException("Skip policy rejected skipping item", failed.getCause()));
            }
            skippedReads.add(failed.getCause());
        }
    }

    @Override
    @Nullable
    Object callReader() throws Exception {
        WriteCounter.Mark before = transactions.writes().mark();
        Object item = withRetries("read", super::callReader);
        readerWrote |= item != null && transactions.writes().sentWriteSince(before);
        return item;
    }

    /** Under an ORM, only PostgreSQL can be asked. */
    private boolean writesOfReaderShow() {
        return transactions.writes().canTell() && transactions.writes().hasWrittenAtAll();
    }

    @Override
    void callReadListeners(Runnable call) {
        WriteCounter.Mark before = transactions.writes().mark();
        call.run();
        readListenersWrote |= transactions.writes().sentWriteSince(before);
        readCallbacks.add(call);
    }

    /** After a rollback, earlier items may have lost their results, so it always looks for the first without one. */
    @Override
    void processRest() throws Exception {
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

    @Override
    void process(ChunkItem item) throws Exception {
        boolean hadOutput = item.output != null;
        super.process(item);
        if (item.state == State.FILTERED && hadOutput && !mayFilterAnew()) {
            throw endWith(
                    new IllegalStateException(
                            "After a rollback, the processor has filtered an item that it had passed before, so it seems to remember items in memory. The item is not dropped: a restart goes on from the last commit."));
        }
    }

    boolean mayFilterAnew() {
        return false;
    }

    @Override
    @Nullable
    Object callProcessor(ChunkItem item) throws Exception {
        Snapshot asGiven = Snapshot.of(item.managed ? null : item.input);
        int[] tries = {0};
        return withRetries("process", () -> {
            if (tries[0]++ > 0 && !spoiled) {
                asGiven.restore();
            }
            return tryProcessor(item);
        });
    }

    private @Nullable Object tryProcessor(ChunkItem item) throws Exception {
        if (!transactions.isOpenOnThisThread()) {
            return super.callProcessor(item);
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
            return super.callProcessor(item);
        } catch (Exception e) {
            spoiled = isAborted(e) || mayHaveWrittenSince(before);
            processesAgain |= spoiled;
            throw e;
        }
    }

    @Override
    void processingFailed(ChunkItem item, Runnable report, Exception failure) throws Exception {
        boolean skips = failure instanceof RetryException && maySkip(failure, skipCount());
        if (skips) {
            item.state = State.SKIPPED_IN_PROCESS;
            item.skippedBy = failure.getCause();
            item.skippedForGood = spoiled && isAborted(failure);
            // What it has written before it threw stays, as under stock Spring Batch, if it can.
            spoiled = item.skippedForGood;
            if (spoiled) {
                restart();
                processRest();
            }
        }
        WriteCounter.Mark before = transactions.writes().mark();
        report.run();
        item.errorReport = item.skippedForGood && transactions.writes().mayHaveWrittenSince(before) ? report : null;
        if (!skips) {
            throw fatalOr(
                    failure instanceof RetryException
                            ? new NonSkippableProcessException(
                                    "Skip policy rejected skipping item", requireNonNull(failure.getCause()))
                            : failure);
        }
    }

    @Override
    Chunk<Object> writeOutputs() throws Exception {
        try {
            return super.writeOutputs();
        } catch (Exception e) {
            throw fatalOr(e);
        }
    }

    @Override
    void beforeWrite() {
        super.beforeWrite();
        processesAgain |= waitingForCommit() > waitingAfterReading || mayHaveWrittenSince(afterReading);
        contextAsProcessed = new ContextSnapshot(execution);
        items.forEach(ChunkItem::noteAsProcessed);
    }

    @Override
    void callWriter() throws Exception {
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
            return tryWriter();
        });
    }

    Chunk<Object> tryWriter() throws Exception {
        List<Object> given = outputs.getItems();
        try {
            super.callWriter();
            return outputs;
        } catch (Exception e) {
            spoiled = true;
            // The writer may have taken items out of it.
            outputs = new Chunk<>(given);
            throw e;
        }
    }

    /** Skip listeners hear of a skip in the transaction that commits it, so that the rows which they write count once. */
    @Override
    @Nullable
    ChunkRun commit(List<ChunkItem> later) {
        for (Throwable cause : skippedReads) {
            listeners.skip().onSkipInRead(cause);
            transactions.skips.add(new Skip(Phase.READ, null, cause));
        }
        for (ChunkItem item : items) {
            if (item.state == State.SKIPPED_IN_PROCESS) {
                listeners.skip().onSkipInProcess(item.input, requireNonNull(item.skippedBy));
                transactions.skips.add(new Skip(Phase.PROCESS, item.firstRead(), item.skippedBy));
            } else if (item.state == State.SKIPPED_IN_WRITE) {
                listeners.skip().onSkipInWrite(requireNonNull(item.output), requireNonNull(item.skippedBy));
                transactions.skips.add(new Skip(Phase.WRITE, item.firstRead(), item.skippedBy));
            }
        }
        return super.commit(later);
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

    void redoReading() throws Exception {
        for (ChunkItem item : items) {
            if (item.takenInTransaction
                    && !item.hasContentOf(loop.streams().reader().readAgain())) {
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
        items.stream().map(item -> item.errorReport).filter(Objects::nonNull).forEach(Runnable::run);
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

    /** Returns the first transaction of the scan. */
    private ChunkRun scan() {
        boolean again = processesAgain || tolerance.processorIsTransactional();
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
        return ScanningChunkRun.after(this, left);
    }

    private void markEndOfReading() {
        afterReading = transactions.writes().mark();
        waitingAfterReading = waitingForCommit();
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
                        && (tolerance.processorIsTransactional()
                                || items.stream().anyMatch(item -> item.managed)));
    }

    private boolean isAborted(Exception failure) {
        return transactions.isOpenOnThisThread()
                && (transactions.isRollbackOnly()
                        || Failure.causes(failure).stream().anyMatch(SQLException.class::isInstance));
    }

    boolean maySkip(Exception failure, long skipsSoFar) {
        Throwable cause = failure instanceof RetryException ? requireNonNull(failure.getCause()) : failure;
        if (fatal == null && transactions.isFatal(cause)) {
            fatal = failure;
        }
        return fatal == null && tolerance.skips().shouldSkip(cause, skipsSoFar);
    }

    long skipCount() {
        return execution.getSkipCount() + skippedReads.size() + count(State.SKIPPED_IN_PROCESS);
    }

    private <T extends @Nullable Object> T withRetries(String operation, Callable<T> call) throws Exception {
        RetryTemplate template = new RetryTemplate(retryPolicy());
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

    /** A failure in getting ready for a retry is no failure of the operation that is retried. */
    private void orEnd(StepRunner.Action preparation) throws Exception {
        try {
            preparation.run();
        } catch (Exception e) {
            throw endWith(e);
        }
    }

    private Exception endWith(Exception failure) {
        fatal = fatalOr(failure);
        return fatalOr(failure);
    }

    Exception fatalOr(Exception failure) {
        return requireNonNullElse(fatal, failure);
    }

    /** The step's own, but a refusal or another fatal failure is never retried. */
    private RetryPolicy retryPolicy() {
        RetryPolicy ofStep = tolerance.retries();
        return new RetryPolicy() {
            @Override
            public boolean shouldRetry(Throwable failure) {
                if (fatal == null && failure instanceof Exception exception && transactions.guards.isRefusal(failure)) {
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
        };
    }
}
