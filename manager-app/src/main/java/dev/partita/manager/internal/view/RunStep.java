package dev.partita.manager.internal.view;

import dev.partita.internal.model.Counts;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One visit of a run's flow to a step, over all of its executions.
 *
 * @param visit counts the visits of a loop to this step, from 1
 * @param parent the step that it runs inside, if any
 * @param counts what has committed. Null until it has started, and for a partitioned step until it has ended
 * @param partitions null unless it is partitioned, and its plan is the step's latest
 * @param childRun the run that it has launched, if it is a JobStep
 * @param interruptions how often it has lost its manager and gone on
 * @param restarts how often a restart or a correction has started it again
 */
public record RunStep(
        String name,
        int visit,
        @Nullable String parent,
        Status status,
        @Nullable String exitStatus,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable Counts counts,
        RunView.@Nullable Partitions partitions,
        @Nullable Long childRun,
        int interruptions,
        int restarts,
        @Nullable String waitingFor,
        @Nullable String error,
        boolean skipLimitExceeded) {

    /** The message of Spring Batch's SkipLimitExceededException, which is all that reaches a manager from a worker. */
    private static final Pattern SKIP_LIMIT = Pattern.compile("Skip limit of '\\d+' exceeded");

    public enum Status {
        NOT_STARTED,
        STARTED,
        STOPPED,
        FAILED,
        COMPLETED
    }

    public static boolean tellsOfSkipLimit(String error) {
        return SKIP_LIMIT.matcher(error).find();
    }

    static RunStep notStarted(String name, @Nullable String parent) {
        return new RunStep(
                name, 1, parent, Status.NOT_STARTED, null, null, null, null, null, null, 0, 0, null, null, false);
    }
}
