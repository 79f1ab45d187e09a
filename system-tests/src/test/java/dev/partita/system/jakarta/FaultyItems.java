package dev.partita.system.jakarta;

import dev.partita.PartitionAttempt;
import dev.partita.system.support.JobParts;
import jakarta.batch.api.Decider;
import jakarta.batch.api.chunk.ItemProcessor;
import jakarta.batch.api.chunk.ItemReader;
import jakarta.batch.api.chunk.ItemWriter;
import jakarta.batch.api.chunk.listener.SkipProcessListener;
import jakarta.batch.api.chunk.listener.SkipReadListener;
import jakarta.batch.api.chunk.listener.SkipWriteListener;
import jakarta.batch.api.partition.PartitionAnalyzer;
import jakarta.batch.api.partition.PartitionCollector;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.StepExecution;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.Assert;

/** The artifacts of {@code faults.xml}. Each item inserts rows, and then fails as its run's seed says. */
public final class FaultyItems {
    static final int ITEMS = 24;

    /** By tag. All nodes are in this JVM. */
    static final Map<String, Script> SCRIPTS = new ConcurrentHashMap<>();

    enum Fault {
        NONE,
        SKIPPED_READ,
        SKIPPED_PROCESS,
        SKIPPED_CHUNK,
        REFUSED_BY_DATABASE,
        RETRIED_PROCESS,
        RETRIED_WRITE,
        RETRIED_IN_PLACE,
        RETRIED_THEN_SKIPPED
    }

    /** @param onCall runs in each call of the reader, the processor and the writer */
    record Script(List<Fault> faults, Runnable onCall, AtomicInteger analyzed) {}

    private FaultyItems() {}

    abstract static class Artifact {
        @Inject
        StepContext step;

        @Inject
        JdbcClient jdbc;

        private final Set<Integer> hasFailed = new HashSet<>();

        String tag() {
            return JobParts.step().getJobExecution().getJobParameters().getString("tag");
        }

        Fault faultOf(Object item) {
            Script script = SCRIPTS.get(tag());
            script.onCall().run();
            return script.faults().get((Integer) item);
        }

        boolean failsFirstTime(Object item) {
            return hasFailed.add((Integer) item);
        }

        void insert(String what) {
            jdbc.sql("insert into faulty_row values (?, ?)")
                    .params(tag(), PartitionAttempt.current().partitionName() + " " + what)
                    .update();
        }
    }

    public static class Reader extends Artifact implements ItemReader {
        private int next;

        @Override
        public void open(Serializable checkpoint) {
            next = checkpoint == null ? 0 : (Integer) checkpoint;
        }

        @Override
        public Object readItem() {
            if (next == ITEMS) {
                return null;
            }
            Assert.isTrue(faultOf(next++) != Fault.SKIPPED_READ, "Unreadable");
            return next - 1;
        }

        @Override
        public Serializable checkpointInfo() {
            return next;
        }

        @Override
        public void close() {}
    }

    public static class Processor extends Artifact implements ItemProcessor {
        @Override
        public Object processItem(Object item) throws IOException {
            insert("processed " + item);
            Fault fault = faultOf(item);
            Assert.isTrue(fault != Fault.SKIPPED_PROCESS, "Invalid");
            if (fault == Fault.RETRIED_PROCESS && failsFirstTime(item)) {
                throw new EOFException();
            }
            return item;
        }
    }

    public static class Writer extends Artifact implements ItemWriter {
        @Override
        public void open(Serializable checkpoint) {}

        @Override
        public void writeItems(List<Object> items) throws IOException {
            for (Object item : items) {
                insert("written " + item);
                Fault fault = faultOf(item);
                if (fault == Fault.RETRIED_THEN_SKIPPED) {
                    throw new NumberFormatException();
                } else if (fault == Fault.REFUSED_BY_DATABASE) {
                    jdbc.sql("insert into faulty_row values (null, null)").update();
                } else if (fault == Fault.RETRIED_WRITE && failsFirstTime(item)) {
                    throw new IOException();
                } else if (fault == Fault.RETRIED_IN_PLACE && failsFirstTime(item)) {
                    throw new EOFException();
                }
                Assert.isTrue(fault != Fault.SKIPPED_CHUNK, "Unwritable");
            }
        }

        @Override
        public Serializable checkpointInfo() {
            return null;
        }

        @Override
        public void close() {}
    }

    public static class Rejects extends Artifact implements SkipReadListener, SkipProcessListener, SkipWriteListener {
        @Override
        public void onSkipReadItem(Exception failure) {
            insert("unread");
        }

        @Override
        public void onSkipProcessItem(Object item, Exception failure) {
            insert("rejected " + item);
        }

        @Override
        public void onSkipWriteItem(List<Object> items, Exception failure) {
            items.forEach(item -> insert("rejected " + item));
        }
    }

    public static class Collector extends Artifact implements PartitionCollector {
        @Override
        public Serializable collectPartitionData() {
            return 1;
        }
    }

    public static class Analyzer extends Artifact implements PartitionAnalyzer {
        @Override
        public void analyzeCollectorData(Serializable one) {
            step.setPersistentUserData(step.getPersistentUserData() instanceof Integer sum ? sum + 1 : 1);
            SCRIPTS.get(tag()).analyzed().incrementAndGet();
        }

        @Override
        public void analyzeStatus(BatchStatus status, String exitStatus) {}
    }

    public static class Total implements Decider {
        @Override
        public String decide(StepExecution[] steps) {
            return steps[0].getPersistentUserData() + " collected";
        }
    }
}
