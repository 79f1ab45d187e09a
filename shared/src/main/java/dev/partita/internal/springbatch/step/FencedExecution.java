package dev.partita.internal.springbatch.step;

import org.jspecify.annotations.Nullable;

/** A job instance, job execution or step execution that is stored through a {@link StepOwner}. */
public interface FencedExecution {

    StepOwner owner();

    /**
     * Executions of different stores must not be equal. Spring Batch keys step and job scope by equality across the JVM,
     * where two installations use the same ids.
     */
    default boolean hasOtherOwnerThan(@Nullable Object other) {
        return other instanceof FencedExecution fenced && !fenced.owner().equals(owner());
    }
}
