package dev.partita.system.jakarta;

import dev.partita.PartitionAttempt;
import dev.partita.system.rehearsal.Gates;
import jakarta.batch.api.BatchProperty;
import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.batch.api.partition.AbstractPartitionAnalyzer;
import jakarta.batch.api.partition.PartitionCollector;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The artifacts of {@code jakartaRehearsal}. Each row that is written is also collected, so the two can be compared. */
final class RehearsalArtifacts {

    private RehearsalArtifacts() {}

    private static void pass(String point, JobContext job, Environment node) {
        new Gates(Path.of(node.getRequiredProperty("rehearsal.gates")))
                .pass(job.getProperties().getProperty("tag"), point, node.getRequiredProperty("partita.worker.name"));
    }

    static final class Reader extends AbstractItemReader {

        private final int items;
        private int next;

        @Inject
        Reader(@BatchProperty(name = "items") Integer items) {
            this.items = items;
        }

        @Override
        public void open(@Nullable Serializable checkpoint) {
            next = checkpoint == null ? 0 : (Integer) checkpoint;
        }

        @Override
        public @Nullable Object readItem() {
            return next < items ? next++ : null;
        }

        @Override
        public Serializable checkpointInfo() {
            return next;
        }
    }

    static final class Writer extends AbstractItemWriter {

        private final JdbcClient jdbc;
        private final JobContext job;
        private final StepContext step;

        @Inject
        Writer(DataSource dataSource, JobContext job, StepContext step) {
            this.jdbc = JdbcClient.create(dataSource);
            this.job = job;
            this.step = step;
        }

        @Override
        public void writeItems(List<Object> items) {
            int partition = Integer.parseInt(step.getProperties().getProperty("partition"));
            for (Object item : items) {
                jdbc.sql("insert into drill_effect values (?, ?, ?, ?)")
                        .params(
                                job.getProperties().getProperty("tag"),
                                partition,
                                item,
                                PartitionAttempt.current().workerName())
                        .update();
            }
            step.setTransientUserData(
                    items.stream().map(item -> partition + "-" + item).toArray(String[]::new));
        }
    }

    record Collector(JobContext job, StepContext step, Environment node) implements PartitionCollector {

        @Inject
        Collector {}

        @Override
        public @Nullable Serializable collectPartitionData() {
            String[] written = (String[]) step.getTransientUserData();
            step.setTransientUserData(null);
            if (written != null) {
                pass("collected-" + written[0], job, node);
            }
            return written;
        }
    }

    static final class Analyzer extends AbstractPartitionAnalyzer {

        private final List<String> seen = new ArrayList<>();
        private final JobContext job;
        private final StepContext step;
        private final Environment node;

        @Inject
        Analyzer(JobContext job, StepContext step, Environment node) {
            this.job = job;
            this.step = step;
            this.node = node;
        }

        @Override
        public void analyzeCollectorData(Serializable data) {
            seen.addAll(List.of((String[]) data));
            step.setExitStatus(seen.size() + " items, " + Set.copyOf(seen).size() + " distinct");
            pass("analyzed", job, node);
        }
    }
}
