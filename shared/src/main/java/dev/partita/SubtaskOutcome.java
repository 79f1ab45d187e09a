package dev.partita;

import org.jspecify.annotations.Nullable;

/**
 * How one subtask ended, for a reduce that wants to see failures.
 *
 * @param name the name of its partition
 * @param subtask the object that a split yielded; for a split that failed, the object that it was to split
 * @param result what the map function returned, or null if it failed
 * @param error why it failed, or null if it did not
 * @param <R> the map function's result
 */
public record SubtaskOutcome<R>(
        String name,
        Object subtask,
        @Nullable R result,
        @Nullable String error) {}
