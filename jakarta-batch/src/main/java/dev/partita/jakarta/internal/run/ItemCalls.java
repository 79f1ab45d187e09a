package dev.partita.jakarta.internal.run;

import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.api.chunk.ItemReader;
import jakarta.batch.api.chunk.ItemWriter;
import jakarta.batch.api.chunk.listener.ItemProcessListener;
import jakarta.batch.api.chunk.listener.ItemReadListener;
import jakarta.batch.api.chunk.listener.ItemWriteListener;
import jakarta.batch.api.chunk.listener.RetryProcessListener;
import jakarta.batch.api.chunk.listener.RetryReadListener;
import jakarta.batch.api.chunk.listener.RetryWriteListener;
import jakarta.batch.api.chunk.listener.SkipProcessListener;
import jakarta.batch.api.chunk.listener.SkipReadListener;
import jakarta.batch.api.chunk.listener.SkipWriteListener;
import jakarta.batch.operations.BatchRuntimeException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.transaction.NestedTransactionNotSupportedException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** Calls a chunk's reader, processor and writer with their listeners, and skips or retries as the rules say. */
final class ItemCalls {
    /** What a read or a process gives for an item that is skipped. */
    static final Object SKIPPED = new Object();

    /** Thrown to have the chunk rolled back and retried. */
    static final class RetryAfterRollback extends Exception {
        RetryAfterRollback(Exception cause) {
            super(cause);
        }
    }

    private enum Stage {
        READ,
        PROCESS,
        WRITE
    }

    private interface Notice {
        void give(Exception failure) throws Exception;
    }

    private final ItemReader reader;
    private final Optional<ItemProcessor> processor;
    private final ItemWriter writer;
    private final Listeners listeners;
    private final FaultRules rules;
    private final PlatformTransactionManager transactions;
    private final StepExecution execution;
    private int retries;

    ItemCalls(
            JobXml.ChunkXml chunk,
            StepArtifacts artifacts,
            Listeners listeners,
            Progress progress,
            PlatformTransactionManager transactions) {
        this.reader = artifacts.create(chunk.reader(), ItemReader.class);
        this.processor = artifacts.optional(chunk.processor(), ItemProcessor.class);
        this.writer = artifacts.create(chunk.writer(), ItemWriter.class);
        this.listeners = listeners;
        this.rules = new FaultRules(
                chunk.faults(), artifacts.scope(), reader.getClass().getClassLoader());
        this.transactions = transactions;
        this.execution = progress.execution();
        this.retries = progress.retries();
    }

    ItemReader reader() {
        return reader;
    }

    ItemWriter writer() {
        return writer;
    }

    int retries() {
        return retries;
    }

    /** @param retrying whether the chunk is one of those that follow a rollback */
    @Nullable
    Object read(StepContribution counts, boolean retrying) throws Exception {
        return call(
                Stage.READ,
                counts,
                retrying,
                () -> {
                    listeners.tell(ItemReadListener.class, ItemReadListener::beforeRead);
                    Object item = reader.readItem();
                    listeners.tell(ItemReadListener.class, listener -> listener.afterRead(item));
                    return item;
                },
                e -> listeners.report(e, ItemReadListener.class, listener -> listener.onReadError(e)),
                e -> listeners.tell(RetryReadListener.class, listener -> listener.onRetryReadException(e)),
                e -> listeners.tell(SkipReadListener.class, listener -> listener.onSkipReadItem(e)));
    }

    @Nullable
    Object process(Object item, StepContribution counts, boolean retrying) throws Exception {
        if (processor.isEmpty()) {
            return item;
        }
        return call(
                Stage.PROCESS,
                counts,
                retrying,
                () -> {
                    listeners.tell(ItemProcessListener.class, listener -> listener.beforeProcess(item));
                    Object result = processor.get().processItem(item);
                    listeners.tell(ItemProcessListener.class, listener -> listener.afterProcess(item, result));
                    return result;
                },
                e -> listeners.report(e, ItemProcessListener.class, listener -> listener.onProcessError(item, e)),
                e -> listeners.tell(RetryProcessListener.class, listener -> listener.onRetryProcessException(item, e)),
                e -> listeners.tell(SkipProcessListener.class, listener -> listener.onSkipProcessItem(item, e)));
    }

    /** Returns false if the items were skipped. */
    boolean write(List<Object> items, StepContribution counts, boolean retrying) throws Exception {
        return !SKIPPED.equals(call(
                Stage.WRITE,
                counts,
                retrying,
                () -> {
                    listeners.tell(ItemWriteListener.class, listener -> listener.beforeWrite(items));
                    writer.writeItems(items);
                    listeners.tell(ItemWriteListener.class, listener -> listener.afterWrite(items));
                    return items;
                },
                e -> listeners.report(e, ItemWriteListener.class, listener -> listener.onWriteError(items, e)),
                e -> listeners.tell(RetryWriteListener.class, listener -> listener.onRetryWriteException(items, e)),
                e -> listeners.tell(SkipWriteListener.class, listener -> listener.onSkipWriteItem(items, e))));
    }

    private @Nullable Object call(
            Stage stage,
            StepContribution counts,
            boolean retrying,
            Callable<@Nullable Object> work,
            Notice onError,
            Notice onRetry,
            Notice onSkip)
            throws Exception {
        for (boolean again = retrying; ; again = true) {
            TransactionStatus savepoint = stage != Stage.READ && rules.mayGoOn() ? savepoint() : null;
            Object result;
            try {
                result = work.call();
            } catch (Exception e) {
                undo(savepoint, e);
                onError.give(e);
                FaultRules.Reaction reaction =
                        rules.reactionTo(e, again, execution.getSkipCount() + counts.getSkipCount(), retries);
                if (reaction == FaultRules.Reaction.FAIL) {
                    throw e;
                }
                if (stage == Stage.WRITE && savepoint == null && reaction == FaultRules.Reaction.SKIP) {
                    throw new BatchRuntimeException(
                            "A failed write cannot be skipped, because the transaction manager has no savepoints to undo it",
                            e);
                }
                if (reaction == FaultRules.Reaction.SKIP) {
                    countSkip(stage, counts);
                    onSkip.give(e);
                    return SKIPPED;
                }
                retries++;
                onRetry.give(e);
                // A step notices a stop only between its chunks.
                boolean mayHaveWritten = stage != Stage.READ && savepoint == null;
                if (reaction == FaultRules.Reaction.RETRY_AFTER_ROLLBACK
                        || mayHaveWritten
                        || execution.isTerminateOnly()) {
                    throw new RetryAfterRollback(e);
                }
                continue;
            }
            if (savepoint != null) {
                transactions.commit(savepoint);
            }
            return result;
        }
    }

    /** Returns null if the transaction manager has no savepoints, as under JPA. */
    private @Nullable TransactionStatus savepoint() {
        try {
            return transactions.getTransaction(
                    new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NESTED));
        } catch (NestedTransactionNotSupportedException e) {
            return null;
        }
    }

    /** Otherwise a skipped item would keep the rows that it had written, and a retried one would have them twice. */
    private void undo(@Nullable TransactionStatus savepoint, Exception failure) throws Exception {
        try {
            if (savepoint != null) {
                transactions.rollback(savepoint);
            }
        } catch (RuntimeException broken) {
            failure.addSuppressed(broken);
            throw failure;
        }
    }

    private static void countSkip(Stage stage, StepContribution counts) {
        switch (stage) {
            case READ -> counts.incrementReadSkipCount();
            case PROCESS -> counts.incrementProcessSkipCount();
            case WRITE -> counts.incrementWriteSkipCount();
        }
    }
}
