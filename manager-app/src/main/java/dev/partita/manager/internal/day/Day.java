package dev.partita.manager.internal.day;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/**
 * A day of a job that has had a run, or that an operator has passed over. It outlives the run.
 *
 * @param status of the run
 * @param begun whether a run of it has had its turn, and so may have used the results of other days
 * @param staleAfter the job and day that have run since, although this day was built on them
 */
public record Day(
        LocalDate date,
        @Nullable Long run,
        @Nullable BatchStatus status,
        boolean begun,
        @Nullable String passedOverFor,
        @Nullable String staleAfter) {

    /** Tells whether the days that are built on it may start. */
    public boolean isDone() {
        return status == BatchStatus.COMPLETED || passedOverFor != null;
    }
}
