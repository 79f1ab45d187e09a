package dev.partita.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * What an attempt has done so far.
 *
 * @param context null if it has not changed
 * @param finished the exit code of a tasklet that has just returned for the last time, or null
 */
public record Checkpoint(
        Claim claim,
        Counts totals,
        @Nullable String context,
        @Nullable String finished) {

    /** Returns the counts of this attempt alone. */
    public Counts own() {
        return totals.minus(claim.counts());
    }
}
