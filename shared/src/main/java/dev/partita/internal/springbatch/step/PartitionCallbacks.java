package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Counts;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * Calls a partitioned step's partitioner and its aggregator, each in a {@link CallbackTransaction}. If one writes, its
 * result commits with that, in the step's context. The step then goes by that result, since a second call would see other data.
 */
public record PartitionCallbacks(FencedStepExecution step) {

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

    static final String PARTITIONER = "partita.partitioner";
    static final String AGGREGATOR = "partita.aggregator";
    static final String VISIT = ".visit";
    static final String RESULT = ".result";

    /** Returns the result that has committed with the partitioner's writes in this visit to the step, or null. */
    public @Nullable Object committedPlan() {
        return resultOf(PARTITIONER);
    }

    /** @param asStored gives the form of the result that commits, which the context's serializer must be able to store */
    public <T> T plan(Supplier<T> partitioner, Function<T, Object> asStored) {
        return call(PARTITIONER, partitioner, asStored);
    }

    /** Tells whether only an interruption has kept the step from ending after its aggregator. */
    public boolean hasAggregatedInThisLaunch() {
        Outcome committed = committedOutcome();
        return committed != null && committed.launch() == step.owner().launch();
    }

    /** Call it before any partition starts. A restart aggregates again if that had failed, or if a partition is to run. */
    public void beforePartitions(BooleanSupplier anyIsToRun) {
        Outcome committed = committedOutcome();
        if (committed != null
                && !hasAggregatedInThisLaunch()
                && (committed.status().isUnsuccessful() || anyIsToRun.getAsBoolean())) {
            step.getExecutionContext().remove(AGGREGATOR + VISIT);
            step.getExecutionContext().remove(AGGREGATOR + RESULT);
            step.owner().updateContext(step);
        }
    }

    /** Calls the aggregator, unless its writes have committed for the same work of the partitions. */
    public void aggregate(Runnable aggregator) {
        Outcome committed = committedOutcome();
        if (committed != null) {
            committed.applyTo(step);
            return;
        }
        Supplier<Outcome> outcome = () -> {
            aggregator.run();
            return Outcome.of(step);
        };
        call(AGGREGATOR, outcome, JsonMapper.shared()::writeValueAsString);
    }

    private <T> T call(String callback, Supplier<T> code, Function<T, Object> asStored) {
        CallbackTransaction transaction = step.callbackTransaction();
        T answer = transaction.ask(code, result -> {
            step.getExecutionContext().putString(callback + VISIT, String.valueOf(step.visit()));
            step.getExecutionContext().put(callback + RESULT, asStored.apply(result));
        });
        transaction.transactions().close();
        return answer;
    }

    private @Nullable Outcome committedOutcome() {
        return resultOf(AGGREGATOR) instanceof String json ? JsonMapper.shared().readValue(json, Outcome.class) : null;
    }

    private @Nullable Object resultOf(String callback) {
        ExecutionContext context = step.getExecutionContext();
        return String.valueOf(step.visit()).equals(context.get(callback + VISIT))
                ? context.get(callback + RESULT)
                : null;
    }
}
