package dev.partita.internal.mapreduce;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** The functions that run subtasks. Those of the last level are mapped; the others are split. */
public record MapReduce<R>(
        List<Level> levels,
        Class<R> resultType,
        BiFunction<Object, JobParameters, @Nullable R> map,
        @Nullable BiConsumer<Object, JobParameters> undo,
        int subtasksPerTransaction) {

    boolean isLast(int depth) {
        return depth == levels.size() - 1;
    }
}
