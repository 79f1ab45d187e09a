package dev.partita.internal.mapreduce;

import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/**
 * The subtasks at one depth.
 *
 * @param source creates them from their parent subtask; the first level has no parent, and ignores that argument
 */
public record Level(
        Class<?> type,
        BiFunction<Object, JobParameters, Stream<?>> source,
        Map<String, Function<Object, @Nullable Object>> labels) {}
