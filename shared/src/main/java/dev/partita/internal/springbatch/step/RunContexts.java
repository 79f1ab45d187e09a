package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.ContextPropagator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * A run's context: what the application's propagators capture at the launch, and restore around its work. It is stored
 * in the job's execution context, so it survives restarts and adoptions. A worker loads it once for each plan.
 */
public final class RunContexts {

    private static final String KEY = "partita.context";
    private static final int MAX_ENTRIES = 100;
    private static final int MAX_CHARACTERS = 8_192;

    private final Supplier<List<ContextPropagator>> propagators;

    public RunContexts(ObjectProvider<ContextPropagator> beans) {
        // Looked up at first use, because a propagator may depend on any bean, even the JobOperator.
        this.propagators = SingletonSupplier.of(() -> beans.orderedStream().toList());
    }

    public static Map<String, String> storedIn(JobExecution job) {
        return job.getExecutionContext().get(KEY) instanceof String json
                ? Map.copyOf(JsonMapper.shared().readValue(json, new TypeReference<Map<String, String>>() {}))
                : Map.of();
    }

    /**
     * Returns the job's execution context plus the values captured on this thread. Values from an earlier launch are
     * kept, and nothing is captured then.
     */
    public ExecutionContext captureInto(ExecutionContext context, String job, JobParameters parameters) {
        if (context.containsKey(KEY) || propagators.get().isEmpty()) {
            return context;
        }
        Map<String, String> values = new TreeMap<>();
        for (ContextPropagator propagator : propagators.get()) {
            try {
                requireNonNull(propagator.capture(job, parameters), "It returned null")
                        .forEach((key, value) -> add(values, key, value));
                checkSize(values);
            } catch (RuntimeException e) {
                throw failure(propagator, "capture", e);
            }
        }
        ExecutionContext captured = new ExecutionContext(context);
        captured.putString(KEY, JsonMapper.shared().writeValueAsString(values));
        return captured;
    }

    /** Sets the values on this thread. If a propagator fails, those before it are closed again. */
    public ContextPropagator.Scope restore(Map<String, String> values) {
        if (propagators.get().isEmpty() && !values.isEmpty()) {
            throw new IllegalStateException(
                    "The run has a context with the keys %s, but this application has no ContextPropagator bean to restore it"
                            .formatted(new TreeSet<>(values.keySet())));
        }
        ContextPropagator.Scope opened = () -> {};
        for (ContextPropagator propagator : propagators.get()) {
            opened = openWithin(opened, propagator, values);
        }
        return opened;
    }

    private static ContextPropagator.Scope openWithin(
            ContextPropagator.Scope outer, ContextPropagator propagator, Map<String, String> values) {
        ContextPropagator.Scope inner;
        try {
            inner = requireNonNull(propagator.restore(values), "It returned null");
        } catch (RuntimeException | Error e) {
            try (outer) {
                throw failure(propagator, "restore", e);
            }
        }
        return () -> {
            try (outer) {
                close(inner, propagator);
            }
        };
    }

    private static void close(ContextPropagator.Scope scope, ContextPropagator propagator) {
        try {
            scope.close();
        } catch (RuntimeException e) {
            throw failure(propagator, "close", e);
        }
    }

    private static void add(Map<String, String> values, @Nullable String key, @Nullable String value) {
        if (key == null || value == null) {
            throw new IllegalArgumentException("The entry %s=%s has a null".formatted(key, value));
        }
        String other = values.put(key, value);
        if (other != null && !other.equals(value)) {
            throw new IllegalArgumentException("Another propagator has given '%s' another value".formatted(key));
        }
    }

    private static void checkSize(Map<String, String> values) {
        long characters = values.entrySet().stream()
                .mapToLong(entry ->
                        (long) entry.getKey().length() + entry.getValue().length())
                .sum();
        if (values.size() > MAX_ENTRIES || characters > MAX_CHARACTERS) {
            throw new IllegalArgumentException("The context has %d entries and %d characters; the limits are %d and %d"
                    .formatted(values.size(), characters, MAX_ENTRIES, MAX_CHARACTERS));
        }
    }

    private static IllegalStateException failure(ContextPropagator propagator, String verb, Throwable cause) {
        return new IllegalStateException(
                "%s could not %s the run's context"
                        .formatted(ClassUtils.getUserClass(propagator).getName(), verb),
                cause);
    }
}
