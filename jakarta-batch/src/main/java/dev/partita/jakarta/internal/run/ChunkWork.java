package dev.partita.jakarta.internal.run;

import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.api.chunk.ItemReader;
import jakarta.batch.api.chunk.ItemWriter;
import jakarta.batch.api.chunk.listener.ChunkListener;
import jakarta.batch.api.chunk.listener.ItemProcessListener;
import jakarta.batch.api.chunk.listener.ItemReadListener;
import jakarta.batch.api.chunk.listener.ItemWriteListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepContribution;

/** Reads, processes and writes one chunk in each transaction, and puts the checkpoints where they commit with it. */
final class ChunkWork implements Work {

    private interface Notice<L> {
        void give(L listener) throws Exception;
    }

    private final ItemReader reader;
    private final Optional<ItemProcessor> processor;
    private final ItemWriter writer;
    private final List<ChunkListener> chunkListeners;
    private final List<ItemReadListener> readListeners;
    private final List<ItemProcessListener> processListeners;
    private final List<ItemWriteListener> writeListeners;
    private final int itemCount;
    private final Duration timeLimit;
    private final Progress progress;
    private final Calls.Call collect;
    private boolean readerOpen;
    private boolean writerOpen;

    ChunkWork(JobXml.ChunkXml chunk, StepArtifacts artifacts, Progress progress, Calls.Call collect) {
        this.itemCount = chunk.itemCount().number(artifacts.scope(), 1);
        this.timeLimit = Duration.ofSeconds(chunk.timeLimit().number(artifacts.scope(), 0));
        this.reader = artifacts.create(chunk.reader(), ItemReader.class);
        this.processor = artifacts.optional(chunk.processor(), ItemProcessor.class);
        this.writer = artifacts.create(chunk.writer(), ItemWriter.class);
        this.chunkListeners = artifacts.listeners(ChunkListener.class);
        this.readListeners = artifacts.listeners(ItemReadListener.class);
        this.processListeners = artifacts.listeners(ItemProcessListener.class);
        this.writeListeners = artifacts.listeners(ItemWriteListener.class);
        this.progress = progress;
        this.collect = collect;
    }

    @Override
    public void open() throws Exception {
        reader.open(progress.load(Progress.Slot.READER));
        readerOpen = true;
        writer.open(progress.load(Progress.Slot.WRITER));
        writerOpen = true;
    }

    @Override
    public boolean advance(StepContribution contribution) throws Exception {
        boolean exhausted;
        try {
            tell(chunkListeners, ChunkListener::beforeChunk);
            exhausted = runChunk(contribution);
            tell(chunkListeners, ChunkListener::afterChunk);
        } catch (Exception e) {
            throw reported(e, chunkListeners, listener -> listener.onError(e));
        }
        progress.save(Progress.Slot.READER, reader.checkpointInfo());
        progress.save(Progress.Slot.WRITER, writer.checkpointInfo());
        if (contribution.getReadCount() > 0) {
            collect.run();
        }
        if (exhausted) {
            // Before the commit: a writer that cannot flush must not leave a finished step behind.
            close();
        }
        return exhausted;
    }

    @Override
    public void close() throws Exception {
        try {
            if (writerOpen) {
                writerOpen = false;
                writer.close();
            }
        } finally {
            if (readerOpen) {
                readerOpen = false;
                reader.close();
            }
        }
    }

    private boolean runChunk(StepContribution contribution) throws Exception {
        long start = System.nanoTime();
        List<Object> items = new ArrayList<>();
        Object item;
        while ((item = read()) != null) {
            contribution.incrementReadCount();
            Object result = process(item);
            if (result == null) {
                contribution.incrementFilterCount(1);
            } else {
                items.add(result);
            }
            if (contribution.getReadCount() == itemCount
                    || (!timeLimit.isZero() && System.nanoTime() - start >= timeLimit.toNanos())) {
                break;
            }
        }
        if (!items.isEmpty()) {
            contribution.incrementWriteCount(items.size());
            write(items);
        }
        return item == null;
    }

    private @Nullable Object read() throws Exception {
        try {
            tell(readListeners, ItemReadListener::beforeRead);
            Object item = reader.readItem();
            tell(readListeners, listener -> listener.afterRead(item));
            return item;
        } catch (Exception e) {
            throw reported(e, readListeners, listener -> listener.onReadError(e));
        }
    }

    private @Nullable Object process(Object item) throws Exception {
        if (processor.isEmpty()) {
            return item;
        }
        try {
            tell(processListeners, listener -> listener.beforeProcess(item));
            Object result = processor.get().processItem(item);
            tell(processListeners, listener -> listener.afterProcess(item, result));
            return result;
        } catch (Exception e) {
            throw reported(e, processListeners, listener -> listener.onProcessError(item, e));
        }
    }

    private void write(List<Object> items) throws Exception {
        try {
            tell(writeListeners, listener -> listener.beforeWrite(items));
            writer.writeItems(items);
            tell(writeListeners, listener -> listener.afterWrite(items));
        } catch (Exception e) {
            throw reported(e, writeListeners, listener -> listener.onWriteError(items, e));
        }
    }

    private static <L> void tell(List<L> listeners, Notice<L> notice) throws Exception {
        for (L listener : listeners) {
            notice.give(listener);
        }
    }

    private static <L> Exception reported(Exception failure, List<L> listeners, Notice<L> notice) {
        try {
            tell(listeners, notice);
        } catch (Exception e) {
            if (!e.equals(failure)) {
                failure.addSuppressed(e);
            }
        }
        return failure;
    }
}
