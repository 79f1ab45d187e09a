package dev.partita.internal.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.partita.Partition;
import dev.partita.internal.model.ExactJson;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Stores a subtask and its result in a partition's context, as JSON without class names. */
record SubtaskContext(ExecutionContext context) {

    static final JsonMapper JSON = ExactJson.MAPPER
            .rebuild()
            .enable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .build();

    private static final String SUBTASK = "partita.subtask";
    private static final String DEPTH = "partita.depth";
    private static final String LABELS = "partita.labels";
    private static final String RESULT = "partita.result";

    /** Makes the partitions of one split. They are named by their path: 7, then 7.1, 7.2 and so on. */
    static Function<Object, Partition> partitions(
            MapReduce<?> job, int depth, String namePrefix, Map<String, String> inherited) {
        MapReduce.Level level = job.levels().get(depth);
        AtomicLong count = new AtomicLong();
        return subtask -> {
            String name = namePrefix + count.incrementAndGet();
            Assert.notNull(subtask, () -> "Subtask '%s' is null".formatted(name));
            Map<String, String> labels = new TreeMap<>(inherited);
            level.labels()
                    .forEach((key, function) -> Optional.ofNullable(function.apply(subtask))
                            .ifPresent(value -> labels.put(key, value.toString())));
            ExecutionContext context = new ExecutionContext();
            context.putString(SUBTASK, json(subtask, level.type(), () -> "Subtask '%s' %s".formatted(name, labels)));
            context.putInt(DEPTH, depth);
            if (!job.isLast(depth)) {
                context.putString(LABELS, JSON.writeValueAsString(labels));
            }
            return new Partition(name, context, labels);
        };
    }

    boolean splits() {
        return context.containsKey(LABELS);
    }

    int depth() {
        return context.getInt(DEPTH);
    }

    Object subtask(MapReduce<?> job) {
        return JSON.readValue(
                context.getString(SUBTASK), job.levels().get(depth()).type());
    }

    Map<String, String> labels() {
        return JSON.readValue(context.getString(LABELS), new TypeReference<Map<String, String>>() {});
    }

    <R> @Nullable R result(MapReduce<R> job) {
        return context.get(RESULT) instanceof String json ? JSON.readValue(json, job.resultType()) : null;
    }

    void putResult(String name, Object result, Class<?> type, DataSize limit) {
        String json = json(result, type, () -> "The result of subtask '%s'".formatted(name));
        int bytes = json.getBytes(UTF_8).length;
        if (bytes > limit.toBytes()) {
            throw new IllegalArgumentException(
                    "The result of subtask '%s' has %d bytes of JSON, more than partita.max-context-size (%d)"
                            .formatted(name, bytes, limit.toBytes()));
        }
        context.putString(RESULT, json);
    }

    /**
     * Writes the value as JSON and reads it back, so that an unreadable value fails now, and not later on another node.
     */
    private static String json(Object value, Class<?> type, Supplier<String> what) {
        try {
            String json = JSON.writerFor(type).writeValueAsString(value);
            JSON.readValue(json, type);
            return json;
        } catch (JacksonException e) {
            throw new IllegalArgumentException("%s cannot be stored as JSON and read back as a %s: %s"
                    .formatted(what.get(), type.getName(), e.getOriginalMessage()));
        }
    }
}
