package dev.partita.internal.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/**
 * A job instance as the ledger knows it.
 *
 * @param waiting whether it has yet to get its turn. No manager is executing it then
 * @param idleMillis how long it has waited for restarts and turns in all
 * @param late whether it had not completed at its deadline
 */
public record Run(
        OwnershipToken token,
        String job,
        BatchStatus status,
        String owner,
        boolean ownerUp,
        boolean waiting,
        long jobExecutionId,
        int adoptions,
        boolean paused,
        @Nullable Integer maxConcurrency,
        @Nullable String result,
        @Nullable String error,
        Instant startedAt,
        @Nullable Instant endedAt,
        boolean beingPurged,
        @Nullable String abandonedFor,
        @Nullable Long replaces,
        @Nullable Long replacedBy,
        long idleMillis,
        @Nullable String pinnedVersion,
        @Nullable Instant deadline,
        boolean late,
        List<String> staleSteps) {

    /** The key in the job's context under which steps leave the run's result, as JSON. */
    public static final String RESULT_KEY = "partita.result";

    public long id() {
        return token.run();
    }

    /** Tells whether it has failed or stopped. */
    public boolean isHalted() {
        return status == BatchStatus.FAILED || status == BatchStatus.STOPPED;
    }
}
