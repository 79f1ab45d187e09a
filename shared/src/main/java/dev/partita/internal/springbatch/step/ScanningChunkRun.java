package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.step.ChunkItem.State;
import dev.partita.internal.writes.WriteGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.skip.NonSkippableWriteException;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.core.task.AsyncTaskExecutor;

/** One transaction of a scan, which finds the items to skip after a write has failed: each item becomes a chunk of its own. */
final class ScanningChunkRun extends RetryingChunkRun {

    /** The items that later transactions are to write. */
    private final List<ChunkItem> later;

    /** In the first transaction, the items that had been filtered or skipped before the scan. */
    private final List<ChunkItem> dropped = new ArrayList<>();

    private ScanningChunkRun(ChunkRun previous, List<ChunkItem> left) {
        super(previous.loop);
        inputEnded = previous.inputEnded;
        left.stream().limit(1).forEach(items::add);
        later = left.stream().skip(1).toList();
    }

    /** Returns the first transaction. It also commits what the failed chunk has filtered and skipped. */
    static ChunkRun after(RetryingChunkRun failed, List<ChunkItem> left) {
        ScanningChunkRun first = new ScanningChunkRun(failed, left);
        failed.items.stream().filter(item -> !left.contains(item)).forEach(first.dropped::add);
        first.skippedReads.addAll(failed.skippedReads);
        first.readCallbacks.addAll(failed.readCallbacks);
        first.dropped.stream()
                .map(item -> item.errorReport)
                .filter(Objects::nonNull)
                .forEach(first.readCallbacks::add);
        return first;
    }

    @Override
    @Nullable
    ChunkRun workAndCommit() throws Exception {
        writeAlone();
        items.addAll(dropped);
        ChunkRun next = commit(later);
        return later.isEmpty() ? next : new ScanningChunkRun(this, later);
    }

    /** The one item is processed on the step's thread. */
    @Override
    void processInParallel(AsyncTaskExecutor executor) {}

    @Override
    boolean mayFilterAnew() {
        return tolerance.processorIsTransactional();
    }

    @Override
    String failureMessage() {
        return super.failureMessage() + " during scan";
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
            tryWriter();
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
                throw fatalOr(new NonSkippableWriteException("Skip policy rejected skipping item", e));
            }
            transactions.rollBackWorkAfter(e);
            requireNonNull(contextAsRead).restore();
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
}
