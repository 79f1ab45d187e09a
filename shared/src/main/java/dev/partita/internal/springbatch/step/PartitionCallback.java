package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * The application's code that a partitioned step calls. It runs in a fenced transaction. If it writes, its result commits
 * with that, in the step's context. The step then goes by that result, since a second call would see other data.
 */
public enum PartitionCallback {
    PARTITIONER("partita.partitioner"),
    AGGREGATOR("partita.aggregator");

    final String visitKey;
    final String resultKey;

    PartitionCallback(String prefix) {
        this.visitKey = prefix + ".visit";
        this.resultKey = prefix + ".result";
    }

    /** Returns what has committed with its writes in this visit to the step, or null. */
    public @Nullable Object resultIn(FencedStepExecution step) {
        ExecutionContext context = step.getExecutionContext();
        return String.valueOf(step.visit()).equals(context.get(visitKey)) ? context.get(resultKey) : null;
    }

    /** @param asStored gives the form of the result that commits, which the context's serializer must be able to store */
    public <T> T call(FencedStepExecution step, Supplier<T> code, Function<T, Object> asStored) {
        AtomicReference<T> result = new AtomicReference<>();
        CallbackTransaction transaction = step.callbackTransaction();
        transaction.call(() -> result.set(code.get()), () -> {
            step.getExecutionContext().putString(visitKey, String.valueOf(step.visit()));
            step.getExecutionContext().put(resultKey, asStored.apply(requireNonNull(result.get())));
        });
        transaction.transactions().close();
        return requireNonNull(result.get());
    }

    void forget(FencedStepExecution step) {
        step.getExecutionContext().remove(visitKey);
        step.getExecutionContext().remove(resultKey);
        step.owner().updateContext(step);
    }
}
