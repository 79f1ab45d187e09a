package dev.partita.internal.ledger;

import dev.partita.internal.step.Failure;
import dev.partita.internal.step.Outcome;
import dev.partita.internal.step.PartitionState;
import dev.partita.internal.step.Policy;
import dev.partita.internal.step.Verdict;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;

/**
 * The end of an attempt, ready to be recorded.
 *
 * @param completion present only for a completed attempt: otherwise the last checkpoint stands
 */
public record Ending(
        AttemptKey key,
        Outcome outcome,
        Verdict verdict,
        long rollbacks,
        @Nullable Failure failure,
        @Nullable Completion completion) {

    /** @param context null if it is the same as at the last checkpoint */
    public record Completion(
            ExitStatus exit,
            Counts totals,
            Counts atClaim,
            @Nullable String context) {}

    /** The end of an attempt whose worker cannot say how it ended. */
    public static Ending lost(AttemptTable.Open attempt, String cause) {
        Verdict verdict = Verdict.of(Outcome.LOST, attempt.setbacks(), attempt.policy());
        return new Ending(
                attempt.key(),
                Outcome.LOST,
                verdict,
                0,
                explainLoss(Failure.of(cause), verdict, attempt.policy()),
                null);
    }

    /** Adds to the cause of a loss why the partition does not move, if it does not. */
    public static Failure explainLoss(Failure cause, Verdict verdict, Policy policy) {
        if (verdict.state() != PartitionState.FAILED) {
            return cause;
        }
        String why = policy.failover().enabled()
                ? "It was interrupted %d times without progress, which is more than max-takeovers allows."
                        .formatted(verdict.setbacks().takeovers())
                : "Failover is off for this step.";
        return new Failure(cause.summary() + ". " + why, cause.stackTrace());
    }
}
