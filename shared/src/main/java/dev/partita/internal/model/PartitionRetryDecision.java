package dev.partita.internal.model;

import java.time.Duration;

/**
 * Decides what becomes of a partition when an attempt ends: whether it runs again, and when.
 *
 * @param delay how long a returned partition waits
 */
public record PartitionRetryDecision(PartitionState state, Duration delay, FailureCounts failureCounts) {

    /**
     * How often a partition has failed or lost its worker since its run was last started or restarted.
     *
     * @param takeovers attempts lost in a row, with no progress between them
     */
    public record FailureCounts(int failures, int takeovers) {

        /** Tells whether the partition has lost its worker so often that it may be what crashes them. */
        public boolean suspect() {
            return takeovers >= 2;
        }

        public FailureCounts afterProgress() {
            return new FailureCounts(failures, 0);
        }
    }

    /** A fault of the platform uses up nothing. Without failover, the partition must still not run again by itself. */
    public static PartitionRetryDecision afterPlatformFault(Duration delay, FailureCounts before, Policy policy) {
        return policy.failover().enabled()
                ? new PartitionRetryDecision(PartitionState.RETURNED, delay, before)
                : of(Outcome.LOST, before, policy);
    }

    public static PartitionRetryDecision of(Outcome outcome, FailureCounts before, Policy policy) {
        return switch (outcome) {
            case COMPLETED -> new PartitionRetryDecision(PartitionState.COMPLETED, Duration.ZERO, before);
            case STOPPED -> new PartitionRetryDecision(PartitionState.STOPPED, Duration.ZERO, before);
            case DRAINED -> new PartitionRetryDecision(PartitionState.RETURNED, Duration.ZERO, before);
            case FAILED -> {
                FailureCounts after = new FailureCounts(before.failures() + 1, before.takeovers());
                yield after.failures() <= policy.retry().attempts()
                        ? new PartitionRetryDecision(
                                PartitionState.RETURNED, policy.retry().waitAfter(after.failures()), after)
                        : new PartitionRetryDecision(PartitionState.FAILED, Duration.ZERO, after);
            }
            case LOST -> {
                FailureCounts after = new FailureCounts(before.failures(), before.takeovers() + 1);
                boolean moves = policy.failover().enabled()
                        && after.takeovers() <= policy.failover().maxTakeovers();
                yield new PartitionRetryDecision(
                        moves ? PartitionState.RETURNED : PartitionState.FAILED, Duration.ZERO, after);
            }
        };
    }
}
