package dev.partita.internal.mapreduce;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** The functions that run subtasks. Those of the last level are mapped; the others are split. */
public record MapReduce<R>(
        List<Level> levels,
        Class<R> resultType,
        BiFunction<Object, JobParameters, @Nullable R> map,
        @Nullable BiConsumer<Object, JobParameters> undo,
        int subtasksPerTransaction) {

    /**
     * The subtasks at one depth.
     *
     * @param source creates them from their parent subtask; the first level has no parent, and ignores that argument
     */
    public record Level(
            Class<?> type,
            BiFunction<Object, JobParameters, Stream<?>> source,
            Map<String, Function<Object, @Nullable Object>> labels) {}

    boolean isLast(int depth) {
        return depth == levels.size() - 1;
    }
}
