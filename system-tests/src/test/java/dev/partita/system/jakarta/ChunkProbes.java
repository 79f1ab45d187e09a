package dev.partita.system.jakarta;

import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.api.chunk.listener.AbstractChunkListener;
import jakarta.batch.api.chunk.listener.AbstractItemReadListener;
import jakarta.batch.runtime.context.JobContext;
import jakarta.inject.Inject;
import java.io.Serializable;
import java.util.List;

/** The probes of a chunk step. */
final class ChunkProbes {

    private ChunkProbes() {}

    /** Reads a to e. As a processor it drops b. */
    static class Letters extends AbstractItemReader implements ItemProcessor {

        record Position(int next) implements Serializable {}

        @Inject
        JobContext job;

        private int next;

        @Override
        public void open(Serializable checkpoint) {
            next = checkpoint == null ? 0 : ((Position) checkpoint).next();
            Probes.note(job, "chunk open at " + next);
        }

        @Override
        public Object readItem() {
            return next < 5 ? (Object) "abcde".charAt(next++) : null;
        }

        @Override
        public Object processItem(Object item) {
            return item.equals('b') ? null : item;
        }

        @Override
        public Serializable checkpointInfo() {
            return new Position(next);
        }

        @Override
        public void close() {
            Probes.note(job, "chunk close");
        }
    }

    static class Printer extends AbstractItemWriter {
        @Inject
        JobContext job;

        @Override
        public void writeItems(List<Object> items) {
            Probes.note(job, "chunk write " + items);
        }
    }

    static class ReadEvents extends AbstractItemReadListener {
        @Inject
        JobContext job;

        @Override
        public void afterRead(Object item) {
            Probes.note(job, "read " + item);
        }
    }

    static class ChunkEvents extends AbstractChunkListener {
        @Inject
        JobContext job;

        @Override
        public void afterChunk() {
            Probes.note(job, "chunk done");
        }

        @Override
        public void onError(Exception failure) {
            Probes.note(job, "chunk error");
        }
    }
}
