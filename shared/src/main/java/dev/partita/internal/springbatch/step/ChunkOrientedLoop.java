package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.PrivateFields;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.step.StepInterruptionPolicy;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The loop of a {@link ChunkOrientedStep}, which keeps its state in a private tracker for each thread. */
final class ChunkOrientedLoop implements ChunkLoop {

    private static final String MORE_ITEMS = "moreItems";

    private final Object tracker;
    private boolean chunkEndedEarly;

    private ChunkOrientedLoop(Object tracker) {
        this.tracker = tracker;
    }

    static void installIn(ChunkOrientedStep<?, ?> step, StepDatabase database) {
        ThreadLocal<?> trackers = PrivateFields.get(step, "chunkTracker", ThreadLocal.class);
        Supplier<ChunkLoop> loops = () -> new ChunkOrientedLoop(requireNonNull(trackers.get()));
        step.registerItemWriteListener(new FileWriters.BeforeWrite<>());
        if (PrivateFields.get(step, "faultTolerant", Boolean.class)) {
            ScanProgress.installIn(step);
            SkipsAtCommit.installIn(step);
            step.registerSkipListener(new SkipGuard());
            if (database.manager() instanceof DataSourceTransactionManager) {
                RetrySavepoints.installIn(step, database.watch());
            }
        }
        StepStreams.installIn(step, "compositeItemStream", loops);
        // During a scan the step updates these instead.
        StepStreams.installIn(step, "nonReaderItemStream", loops);
        PrivateFields.get(step, "transactionTemplate", TransactionTemplate.class)
                .setTransactionManager(new FencedTransactions(database, loops));
        stopWhenInterrupted(step);
    }

    /** When its thread is interrupted, a step of Spring Batch 6.0 leaves its loop and completes, with items unread. */
    private static void stopWhenInterrupted(ChunkOrientedStep<?, ?> step) {
        StepInterruptionPolicy policy = PrivateFields.get(step, "interruptionPolicy", StepInterruptionPolicy.class);
        step.setInterruptionPolicy(execution -> {
            try {
                policy.checkInterrupted(execution);
            } catch (JobInterruptedException e) {
                if (execution instanceof FencedStepExecution) {
                    execution.setTerminateOnly();
                }
                throw e;
            }
        });
    }

    @Override
    public boolean readsItems() {
        return true;
    }

    @Override
    public List<?> unwrittenItems() {
        return PrivateFields.getOrNull(tracker, "pendingScanItems") instanceof List<?> pending
                ? pending.stream()
                        .map(item -> PrivateFields.get(item, "input", Object.class))
                        .toList()
                : List.of();
    }

    @Override
    public String scanOffsetKey() {
        return "batch.chunkScanOffset";
    }

    @Override
    public void endChunk() {
        PrivateFields.set(tracker, MORE_ITEMS, false);
        chunkEndedEarly = true;
    }

    @Override
    public void beginChunk(boolean finished) {
        if (finished) {
            PrivateFields.set(tracker, MORE_ITEMS, false);
        }
    }

    @Override
    public boolean prepareCommit() {
        if (chunkEndedEarly) {
            chunkEndedEarly = false;
            PrivateFields.set(tracker, MORE_ITEMS, true);
        }
        return !PrivateFields.get(tracker, MORE_ITEMS, Boolean.class)
                && !PrivateFields.get(tracker, "scanMode", Boolean.class);
    }
}
