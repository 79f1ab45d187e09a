package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Counts;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import tools.jackson.databind.json.JsonMapper;

/** Calls an aggregator, unless its writes have committed for the same work of the partitions. */
public final class AggregatorCall {

    /** What the aggregator has made of its step. This is stored as JSON, so the names of the components must not change. */
    record Outcome(
            long launch, BatchStatus status, String exitCode, String exitDescription, Counts counts, long rollbacks) {

        static Outcome of(FencedStepExecution step) {
            return new Outcome(
                    step.owner().launch(),
                    step.getStatus(),
                    step.getExitStatus().getExitCode(),
                    step.getExitStatus().getExitDescription(),
                    Counts.of(step),
                    step.getRollbackCount());
        }

        void applyTo(FencedStepExecution step) {
            step.setStatus(status);
            step.setExitStatus(new ExitStatus(exitCode, exitDescription));
            counts.applyTo(step);
            step.setRollbackCount(rollbacks);
        }
    }

    private AggregatorCall() {}

    /** Tells whether only an interruption has kept the step from ending after its aggregator. */
    public static boolean hasCommittedInThisLaunch(FencedStepExecution step) {
        Outcome committed = committedIn(step);
        return committed != null && committed.launch() == step.owner().launch();
    }

    /** Call it before any partition starts. A restart aggregates again if that had failed, or if a partition is to run. */
    public static void prepare(FencedStepExecution step, BooleanSupplier anyPartitionIsToRun) {
        Outcome committed = committedIn(step);
        if (committed != null
                && !hasCommittedInThisLaunch(step)
                && (committed.status().isUnsuccessful() || anyPartitionIsToRun.getAsBoolean())) {
            PartitionCallback.AGGREGATOR.forget(step);
        }
    }

    public static void run(FencedStepExecution step, Runnable aggregator) {
        Outcome committed = committedIn(step);
        if (committed != null) {
            committed.applyTo(step);
            return;
        }
        PartitionCallback.AGGREGATOR.call(
                step,
                () -> {
                    aggregator.run();
                    return Outcome.of(step);
                },
                JsonMapper.shared()::writeValueAsString);
    }

    private static @Nullable Outcome committedIn(FencedStepExecution step) {
        return PartitionCallback.AGGREGATOR.resultIn(step) instanceof String json
                ? JsonMapper.shared().readValue(json, Outcome.class)
                : null;
    }
}
