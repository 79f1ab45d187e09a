package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.api.chunk.CheckpointAlgorithm;
import jakarta.batch.api.chunk.listener.ChunkListener;
import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.runtime.context.StepContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.transaction.PlatformTransactionManager;

/** Reads, processes and writes one chunk in each transaction, and puts the checkpoints where they commit with it. */
final class ChunkWork implements Work {
    private final ItemCalls items;
    private final Listeners listeners;
    private final CheckpointAlgorithm checkpoints;
    private final StepContext context;
    private final Progress progress;
    private final Calls.Call collect;
    private boolean readerOpen;
    private boolean writerOpen;

    /** Whether the algorithm has yet to hear that its chunk has committed. */
    private boolean checkpointed;

    /** After a rollback, so many items are processed one to a chunk. */
    private int itemsToRetry;

    /** How many items this chunk has tried to read. */
    private int touched;

    ChunkWork(
            JobXml.ChunkXml chunk,
            StepArtifacts artifacts,
            Progress progress,
            PlatformTransactionManager transactions,
            Calls.Call collect) {
        Scope scope = artifacts.scope();
        this.checkpoints = artifacts
                .optional(chunk.customAlgorithm(scope), CheckpointAlgorithm.class)
                .orElseGet(() -> new ItemCheckpoints(
                        chunk.itemCount().number(scope, 1),
                        Duration.ofSeconds(chunk.timeLimit().number(scope, 0))));
        this.listeners = new Listeners(artifacts);
        this.items = new ItemCalls(chunk, artifacts, listeners, progress, transactions);
        this.context = artifacts.context();
        this.progress = progress;
        this.collect = collect;
        this.itemsToRetry = progress.itemsToRetry();
    }

    @Override
    public void open() throws Exception {
        items.reader().open(progress.load(Progress.Slot.READER));
        readerOpen = true;
        items.writer().open(progress.load(Progress.Slot.WRITER));
        writerOpen = true;
    }

    @Override
    public boolean advance(StepContribution contribution) throws Exception {
        endCheckpoint();
        boolean retrying = itemsToRetry > 0;
        // Spring Batch adds up a contribution even if its chunk rolls back, and the retry would count the items again.
        StepContribution counts = new StepContribution(progress.execution());
        boolean exhausted;
        try {
            exhausted = runChunk(counts, retrying);
        } catch (ItemCalls.RetryAfterRollback retry) {
            Exception cause = (Exception) requireNonNull(retry.getCause());
            listeners.report(cause, ChunkListener.class, listener -> listener.onError(cause));
            throw retry;
        } catch (Exception e) {
            add(counts, contribution);
            listeners.report(e, ChunkListener.class, listener -> listener.onError(e));
            throw e;
        }
        add(counts, contribution);
        itemsToRetry = Math.max(0, itemsToRetry - 1);
        progress.save(Progress.Slot.READER, items.reader().checkpointInfo());
        progress.save(Progress.Slot.WRITER, items.writer().checkpointInfo());
        progress.saveRetries(items.retries(), itemsToRetry);
        if (counts.getReadCount() > 0) {
            collect.run();
        }
        if (exhausted) {
            // Before the commit: a writer that cannot flush must not leave a finished step behind.
            closeStreams();
        }
        checkpointed = !retrying;
        return exhausted;
    }

    @Override
    public boolean recoverFrom(Throwable failure) throws Exception {
        if (!(failure instanceof ItemCalls.RetryAfterRollback)) {
            checkpointed = false;
            return false;
        }
        itemsToRetry = Math.max(itemsToRetry, touched);
        closeStreams();
        context.setPersistentUserData(progress.load(Progress.Slot.USER_DATA));
        open();
        return true;
    }

    @Override
    public void close() throws Exception {
        try {
            endCheckpoint();
        } finally {
            closeStreams();
        }
    }

    /** Tells whether the reader has come to its end. */
    private boolean runChunk(StepContribution counts, boolean retrying) throws Exception {
        long start = System.nanoTime();
        Duration timeout = Duration.ofSeconds(retrying ? 0 : checkpoints.checkpointTimeout());
        if (!retrying) {
            checkpoints.beginCheckpoint();
        }
        listeners.tell(ChunkListener.class, ChunkListener::beforeChunk);
        List<Object> results = new ArrayList<>();
        touched = 0;
        boolean more;
        do {
            more = readAndProcess(results, counts, retrying);
        } while (more && !retrying && !checkpoints.isReadyToCheckpoint());
        if (!results.isEmpty()) {
            int size = results.size();
            counts.incrementWriteCount(items.write(results, counts, retrying) ? size : 0);
        }
        listeners.tell(ChunkListener.class, ChunkListener::afterChunk);
        if (!timeout.isZero() && System.nanoTime() - start > timeout.toNanos()) {
            throw new BatchRuntimeException(
                    "The chunk has outlasted its checkpoint timeout of %d s".formatted(timeout.toSeconds()));
        }
        return !more;
    }

    private boolean readAndProcess(List<Object> results, StepContribution counts, boolean retrying) throws Exception {
        touched++;
        Object item = items.read(counts, retrying);
        if (item != null && !ItemCalls.SKIPPED.equals(item)) {
            counts.incrementReadCount();
            Object result = items.process(item, counts, retrying);
            if (result == null) {
                counts.incrementFilterCount(1);
            } else if (!ItemCalls.SKIPPED.equals(result)) {
                results.add(result);
            }
        }
        return item != null;
    }

    private void endCheckpoint() throws Exception {
        if (checkpointed) {
            checkpointed = false;
            checkpoints.endCheckpoint();
        }
    }

    private void closeStreams() throws Exception {
        try {
            if (writerOpen) {
                writerOpen = false;
                items.writer().close();
            }
        } finally {
            if (readerOpen) {
                readerOpen = false;
                items.reader().close();
            }
        }
    }

    private static void add(StepContribution counts, StepContribution total) {
        LongStream.range(0, counts.getReadCount()).forEach(item -> total.incrementReadCount());
        LongStream.range(0, counts.getProcessSkipCount()).forEach(item -> total.incrementProcessSkipCount());
        LongStream.range(0, counts.getWriteSkipCount()).forEach(item -> total.incrementWriteSkipCount());
        total.incrementReadSkipCount(counts.getReadSkipCount());
        total.incrementFilterCount(counts.getFilterCount());
        total.incrementWriteCount(counts.getWriteCount());
    }
}
