package dev.partita.jobs.drill;

import static java.util.Objects.requireNonNull;

import dev.partita.TypedParameters;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The parameters of a drill.
 *
 * @param tag names the run, and its rows
 * @param items rows per partition; with 0, each partition is a tasklet that does nothing
 * @param itemMillis how long each item takes
 * @param failPartition the partition that throws halfway
 * @param failAttempts on how many of its attempts it throws, counted across restarts
 * @param heavyPartition the partition that has {@code heavyItems} in place of {@code items}
 * @param split whether idle slots may take over the rest of a straggler
 */
record Drill(
        String tag,
        int partitions,
        @DefaultValue("0") int items,
        @DefaultValue("10") int chunk,
        @DefaultValue("0") int itemMillis,
        @Nullable Integer failPartition,
        @DefaultValue("1") int failAttempts,
        @DefaultValue("0") int retries,
        @Nullable Integer heavyPartition,
        @DefaultValue("0") int heavyItems,
        @DefaultValue("false") boolean split) {

    static final TypedParameters<Drill> PARAMETERS = TypedParameters.of(Drill.class);

    Drill {
        within("partitions", partitions, 0, 10_000_000);
        within("items", items, 0, 100_000_000);
        within("heavyItems", heavyItems, 0, 100_000_000);
        within("chunk", chunk, 1, 1_000_000);
        within("itemMillis", itemMillis, 0, 3_600_000);
        within("failAttempts", failAttempts, 0, 1_000_000);
        within("retries", retries, 0, 1_000_000);
    }

    /** Returns those of the run whose step is on this thread. */
    static Drill current() {
        return PARAMETERS.read(requireNonNull(StepSynchronizationManager.getContext())
                .getStepExecution()
                .getJobExecution()
                .getJobParameters());
    }

    int itemsOf(int partition) {
        return heavyPartition != null && heavyPartition == partition ? heavyItems : items;
    }

    boolean fails(int partition, int attempt) {
        return failPartition != null && failPartition == partition && attempt <= failAttempts;
    }

    private static void within(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "Parameter '%s' is %d, but must be from %d to %d".formatted(name, value, least, most));
        }
    }
}
