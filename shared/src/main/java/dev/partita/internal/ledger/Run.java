package dev.partita.internal.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/** A job instance as the ledger knows it. */
public record Run(
        Tenure tenure,
        String job,
        BatchStatus status,
        String owner,
        boolean ownerUp,
        long jobExecutionId,
        int adoptions,
        boolean paused,
        @Nullable Integer maxConcurrency,
        @Nullable String result,
        @Nullable String error,
        Instant startedAt,
        @Nullable Instant endedAt) {

    public long id() {
        return tenure.run();
    }
}
