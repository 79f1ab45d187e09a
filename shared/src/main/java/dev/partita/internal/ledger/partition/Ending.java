package dev.partita.internal.ledger.partition;

import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.model.PartitionRetryDecision;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Policy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.core.NestedExceptionUtils;

/**
 * The end of an attempt, ready to be recorded.
 *
 * @param report present only if the step itself ran to its end, and the partition has completed or has failed with no
 *     retry left
 */
public record Ending(
        AttemptKey key,
        Outcome outcome,
        PartitionRetryDecision decision,
        long rollbacks,
        @Nullable Failure failure,
        @Nullable Report report) {

    /** What a finished partition passes to the manager for aggregation. */
    public sealed interface Report {

        ExitStatus exit();

        /** Returns what the partition has put in the job's context, if anything. */
        @Nullable
        String jobContext();
    }

    /** @param context null if it is the same as at the last checkpoint */
    public record Completed(
            ExitStatus exit,
            @Nullable String jobContext,
            Counts totals,
            Counts atClaim,
            @Nullable String context) implements Report {}

    /** @param context for the aggregator alone, since a restart resumes from the last checkpoint; null if it cannot be stored */
    public record Failed(
            ExitStatus exit,
            @Nullable String jobContext,
            @Nullable String context) implements Report {}

    /**
     * Returns what to record in place of this ending, which the database has refused. A completed partition fails, with no
     * retry, since its manager would never learn its outcome.
     */
    Ending refusedWith(Throwable refusal) {
        Failure instead = Failure.of(Encoding.ASCII.storable(
                "%sThe ledger refused the attempt's end as %s: %s"
                        .formatted(
                                failure == null ? "" : Failure.storable(failure.summary(), 1_500) + ". ",
                                outcome,
                                NestedExceptionUtils.getMostSpecificCause(refusal)
                                        .getMessage()),
                3_000));
        return outcome == Outcome.COMPLETED
                ? new Ending(
                        key,
                        Outcome.FAILED,
                        new PartitionRetryDecision(PartitionState.FAILED, Duration.ZERO, decision.failureCounts()),
                        rollbacks,
                        instead,
                        null)
                : new Ending(key, outcome, decision, rollbacks, instead, null);
    }

    /** The end of an attempt whose worker cannot say how it ended. */
    public static Ending lost(AttemptTable.Open attempt, String cause) {
        PartitionRetryDecision decision =
                PartitionRetryDecision.of(Outcome.LOST, attempt.failureCounts(), attempt.policy());
        return lost(attempt.key(), decision, attempt.policy(), 0, Failure.of(cause));
    }

    /** If the partition fails instead of moving to another worker, this adds the reason to the error. */
    public static Ending lost(
            AttemptKey key, PartitionRetryDecision decision, Policy policy, long rollbacks, Failure cause) {
        if (decision.state() != PartitionState.FAILED) {
            return new Ending(key, Outcome.LOST, decision, rollbacks, cause, null);
        }
        String why = policy.failover().enabled()
                ? "It was interrupted %d times without progress, which is more than max-takeovers allows."
                        .formatted(decision.failureCounts().takeovers())
                : "Failover is off for this step.";
        Failure explained = new Failure(cause.summary() + ". " + why, cause.stackTrace());
        return new Ending(key, Outcome.LOST, decision, rollbacks, explained, null);
    }
}
