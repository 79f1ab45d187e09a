package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Reject;
import dev.partita.internal.model.Skip;
import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.springbatch.file.FileWriters;
import dev.partita.internal.springbatch.reader.RejectRerun;
import dev.partita.internal.springbatch.reader.StepReader;
import java.io.File;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.core.io.Resource;

/**
 * Turns a step's skips into the {@link Reject}s that commit with its checkpoints. A step that completes with rejects keeps in its
 * context what its reader knows of the input. An execution that starts from that context is a rerun of the rejects.
 */
public final class RejectLog {

    /** How many rejects the step has had. It is 0 from when the step starts over until their deletion has committed. */
    private static final String COUNT = "partita.rejects";

    /** That it has completed with those. */
    private static final String COMPLETED = "partita.rejects.completed";

    /** Why they cannot run again. */
    private static final String OBSTACLE = "partita.rejects.obstacle";

    /** Under this, {@link FileWriters} notes the files that writers have opened as items came. */
    private static final String FILES_ON_DEMAND = "partita.filesOnDemand";

    /** A rerun holds the items in memory. */
    private static final int MAX_TO_RERUN = 100_000;

    private final FencedStepExecution execution;
    private final String step;
    private final long partition;
    private final String visit;

    RejectLog(FencedStepExecution execution, String step) {
        this.execution = execution;
        this.step = step;
        this.partition =
                execution instanceof Claim.Holder holder ? holder.claim().key().partition() : 0;
        this.visit = Objects.requireNonNullElse(execution.visit(), "");
        if (context().containsKey(COMPLETED) && context().containsKey(OBSTACLE)) {
            // A local partition that allows a start if complete goes on from the context with which it completed.
            StepReader.forget(context());
            startOver();
        }
    }

    public static boolean isIn(ExecutionContext context) {
        return context.containsKey(COUNT);
    }

    static boolean isRerunFrom(ExecutionContext context) {
        return context.containsKey(COMPLETED);
    }

    /** Returns why the rejects of the step that has completed with this context cannot run again, if they cannot. */
    public static Optional<String> obstacleIn(ExecutionContext context) {
        return isRerunFrom(context)
                ? Optional.ofNullable((String) context.get(OBSTACLE))
                : Optional.of("they are of a step in the partition's flow");
    }

    /** Has a rerun on a manager count on from the step's other items, which its listeners have seen already. */
    public static void countOn(StepExecution rerun, Counts others, long launch) {
        others.applyTo(rerun);
        StepListeners.markAsSeen(rerun.getExecutionContext(), others, launch);
    }

    boolean isRerun() {
        return isRerunFrom(context());
    }

    /** Returns null unless this is a rerun. */
    @Nullable
    List<Reject> toRerun() {
        return isRerun() ? execution.owner().rejectsOf(partition, visit) : null;
    }

    /** Learns that the step is going to read all its items again. */
    void startOver() {
        context().put(COUNT, isIn(context()) ? 0 : null);
        context().remove(COMPLETED);
        context().remove(OBSTACLE);
    }

    /** Returns what the open transaction changes, which is nothing for most. */
    List<Reject.Changes> changesBy(
            List<Skip> skips, StepReader reader, boolean last, List<?> unwritten, List<?> dropped) {
        boolean clear = context().getInt(COUNT, 1) == 0;
        if (clear) {
            context().remove(COUNT);
        }
        List<Reject> changed = new ArrayList<>();
        RejectRerun rerun = reader.rerun();
        if (rerun != null) {
            changed.addAll(rerun.outcomes(skips, unwritten, dropped));
            for (Reject reject : last ? rerun.leftOut() : List.<Reject>of()) {
                changed.add(reject);
                Counts.of(execution).plus(reject.counts()).applyTo(execution);
            }
        } else {
            for (Skip skip : skips) {
                Reject reject = reader.rejectOf(skip, context().getInt(COUNT, 0) + 1);
                changed.add(reject);
                context().putInt(COUNT, reject.number());
                noteObstacle(reader.obstacleToRerunOf(reject));
            }
        }

        return changed.isEmpty() && !clear
                ? List.of()
                : List.of(new Reject.Changes(run(), partition, visit, step, clear, changed));
    }

    /**
     * Call it while the step's scope is still open.
     *
     * @param streams those that are no readers
     * @param buildsOutputAnew whether the step's output is only what one execution has written
     */
    void beforeClose(List<ItemStream> streams, boolean buildsOutputAnew) {
        if (!isIn(context())) {
            return;
        }
        if (buildsOutputAnew || writesFile(streams)) {
            noteObstacle("its output is a file or the like, which cannot be amended");
        } else if (partition == 0 && !execution.getStepName().equals(step)) {
            noteObstacle("it is a local partition");
        } else if (context().getInt(COUNT) > MAX_TO_RERUN) {
            noteObstacle("it has more than %d rejects".formatted(MAX_TO_RERUN));
        }
    }

    /** Learns that the step has completed. Tells whether a rerun may need what its reader knows. */
    boolean complete() {
        context().put(COMPLETED, isIn(context()) ? true : null);
        return isIn(context()) && !context().containsKey(OBSTACLE);
    }

    private boolean writesFile(List<ItemStream> streams) {
        return context().containsKey(FILES_ON_DEMAND)
                || Parts.of(streams, part -> part instanceof ItemStream || part instanceof ItemWriter<?>).stream()
                        .anyMatch(RejectLog::holdsOutput);
    }

    /** A stream that is no writer may have a file only to look things up. */
    private static boolean holdsOutput(Object part) {
        return Fields.valuesOf(part).stream()
                .anyMatch(value -> value instanceof Writer
                        || value instanceof OutputStream
                        || (part instanceof ItemWriter<?>
                                && (value instanceof Resource || value instanceof Path || value instanceof File)));
    }

    private void noteObstacle(@Nullable String obstacle) {
        if (obstacle != null && !context().containsKey(OBSTACLE)) {
            context().putString(OBSTACLE, obstacle);
        }
    }

    private long run() {
        return execution.getJobExecution().getJobInstance().getId();
    }

    private ExecutionContext context() {
        return execution.getExecutionContext();
    }
}
