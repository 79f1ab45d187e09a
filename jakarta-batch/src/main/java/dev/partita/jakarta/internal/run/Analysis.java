package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.api.partition.PartitionAnalyzer;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;

/** Gives one execution's analyzer what the partitions have committed, each item once, as it comes in. */
final class Analysis {
    private final PartitionAnalyzer analyzer;
    private final DataCodec codec;
    private final int round;
    private final Map<String, Integer> given = new HashMap<>();
    private final Set<String> concluded = new HashSet<>();

    /** @param round see {@link StepMemo#round} */
    Analysis(PartitionAnalyzer analyzer, DataCodec codec, int round) {
        this.analyzer = analyzer;
        this.codec = codec;
        this.round = round;
    }

    /** Passes on what is new of the partition's collected data. */
    void update(StepExecution partition) throws Exception {
        Progress progress = new Progress(partition, codec);
        if (progress.isOfRound(round) && !concluded.contains(partition.getStepName())) {
            for (Serializable data : progress.collectedAfter(given.getOrDefault(partition.getStepName(), 0))) {
                analyzer.analyzeCollectorData(data);
                given.merge(partition.getStepName(), 1, Integer::sum);
            }
        }
    }

    /** Passes on the rest, and the status, of a partition that will not run again in this execution. */
    void conclude(StepExecution partition) throws Exception {
        update(partition);
        Progress progress = new Progress(partition, codec);
        boolean isNew = progress.isOfRound(round);
        BatchStatus status = partition.getStatus();
        if (concluded.add(partition.getStepName()) && (isNew || status != BatchStatus.COMPLETED)) {
            analyzer.analyzeStatus(
                    RunningJob.translate(status),
                    requireNonNullElse(isNew || progress.isFinished() ? progress.exitStatus() : null, status.name()));
        }
    }
}
