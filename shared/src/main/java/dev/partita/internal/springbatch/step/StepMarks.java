package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.reader.StepReader;
import java.util.List;
import java.util.Optional;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * The marks in a step's context that add to each checkpoint what Spring Batch keeps only in memory, so that an execution
 * which resumes from there ends as this one would have.
 */
public final class StepMarks {

    /** That the step has committed its last transaction. It holds the exit code at that time. */
    public static final String FINISHED = "partita.finished";

    /** What a partition's checkpoint holds beside its step's context, such as the visits of its flow. */
    public static final String JOURNAL = "partita.flow";

    /** The launch in which a locally partitioned step was split, and the names of its partitions. */
    public static final String LOCAL_PLAN = "partita.localPlan";

    /** An exit code that the step's code has set before the last transaction. */
    private static final String EXIT_CODE = "partita.exitCode";

    /** Those that concern one step alone, and only until it has completed. */
    public static final List<String> WHILE_RUNNING = List.of(
            StepListeners.BEFORE_STEP,
            StepListeners.AFTER_STEP,
            StepListeners.COUNTS_SEEN,
            PartitionCallbacks.PARTITIONER + PartitionCallbacks.VISIT,
            PartitionCallbacks.PARTITIONER + PartitionCallbacks.RESULT,
            PartitionCallbacks.AGGREGATOR + PartitionCallbacks.VISIT,
            PartitionCallbacks.AGGREGATOR + PartitionCallbacks.RESULT,
            TaskletLoop.AFTER_CHUNK_DUE,
            StepStreams.HAS_WRITTEN,
            StepStreams.COMMITTED_IN,
            LOCAL_PLAN);

    private StepMarks() {}

    /** Notes the step's exit code for a commit: as the finished mark, if that is the last. */
    static void putExitCode(StepExecution step, boolean finished) {
        String code = step.getExitStatus().getExitCode();
        step.getExecutionContext().put(FINISHED, finished ? code : null);
        step.getExecutionContext()
                .put(EXIT_CODE, finished || code.equals(ExitStatus.EXECUTING.getExitCode()) ? null : code);
    }

    /** Gives the execution the exit code that the step's code had set by the last checkpoint. */
    static void resumeExitCode(StepExecution step, boolean finished) {
        if (step.getExecutionContext().get(finished ? FINISHED : EXIT_CODE) instanceof String code) {
            step.setExitStatus(step.getExitStatus().and(new ExitStatus(code)));
        }
    }

    /**
     * Returns the finished mark for a step that is to end at this checkpoint. Returns nothing if the reader's position is
     * not where the committed items end, and for a flow, whose inner steps would go on.
     */
    public static Optional<String> finishedMarkAt(ExecutionContext checkpoint) {
        boolean ofFlow = !JsonMapper.shared()
                .readTree(checkpoint.getString(JOURNAL, "{}"))
                .path("visits")
                .isEmpty();
        return ofFlow || StepReader.isBehindIn(checkpoint) || RejectLog.isRerunFrom(checkpoint)
                ? Optional.empty()
                : Optional.of(checkpoint.getString(EXIT_CODE, ExitStatus.EXECUTING.getExitCode()));
    }
}
