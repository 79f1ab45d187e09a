package dev.partita.internal.model;

import static java.util.Objects.requireNonNull;

/**
 * A partition that a worker has claimed, and the checkpoint to start from.
 *
 * @param checkpoint what earlier attempts on the same step execution have committed
 * @param redos how often an operator has had it redone
 * @param undoing whether this attempt is to run the undo, after which another starts the work anew
 */
public record Claim(
        AttemptKey key,
        String name,
        long stepExecutionId,
        long jobExecutionId,
        PartitionRetryDecision.FailureCounts failureCounts,
        Checkpoint checkpoint,
        int redos,
        boolean undoing,
        PlanSettings settings) {

    /** Returns the bean name of the step to run. */
    public String step() {
        return undoing
                ? requireNonNull(
                        settings.policy().undoStep(),
                        "The partition is to be undone, but its step no longer declares an undo")
                : settings.workerStep();
    }

    /** The step execution that runs a claim. */
    public interface Holder {
        Claim claim();
    }

    /**
     * What the claims on one plan share.
     *
     * @param launch the start or restart of the run that opened the plan
     * @param openedBy the manager's step execution that did so
     * @param manager the node to reply to
     */
    public record PlanSettings(
            long plan, long launch, long openedBy, String workerStep, Policy policy, String timeZone, String manager) {}
}
