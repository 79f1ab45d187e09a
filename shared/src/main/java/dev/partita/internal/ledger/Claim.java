package dev.partita.internal.ledger;

import dev.partita.internal.step.Policy;
import dev.partita.internal.step.Verdict;

/**
 * A partition that a worker has won, and the checkpoint to start from.
 *
 * @param counts what earlier attempts on the same step execution committed
 */
public record Claim(
        AttemptKey key,
        String name,
        long stepExecutionId,
        long jobExecutionId,
        Verdict.Setbacks setbacks,
        Counts counts,
        String context,
        Terms terms) {

    /** The step execution that runs a claim. */
    public interface Holder {
        Claim claim();
    }

    /**
     * What the claims on one plan share.
     *
     * @param manager the node to reply to
     */
    public record Terms(long plan, String workerStep, Policy policy, String timeZone, String manager) {}
}
