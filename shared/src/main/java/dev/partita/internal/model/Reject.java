package dev.partita.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An item that a step has skipped. A business database has it as JSON, so the names of the components must not change.
 *
 * @param number counts the rejects of a partition, or of a step on a manager, from 1
 * @param key as an operator reads it; null if the item has none that is known
 * @param hash of its key; or, if it has a place, of its content as it was first read
 * @param place which read of its file gave it, from 1
 * @param note why the last rerun has not processed it
 */
public record Reject(
        int number,
        Phase phase,
        Status status,
        @Nullable String key,
        @Nullable Long hash,
        @Nullable Long place,
        String cause,
        @Nullable String note) {

    public enum Phase {
        READ,
        PROCESS,
        WRITE
    }

    public enum Status {
        REJECTED,
        /** An operator has ordered a rerun, which has not come to it yet. */
        RERUNNING,
        RESOLVED,
        /** A rerun has not found it in the input. */
        MISSING
    }

    /**
     * What one transaction of a step has changed in its rejects.
     *
     * @param partition 0 for a step on a manager
     * @param visit the step's key in the journal; empty for a partition's own step
     * @param clear whether the step has started over, so that its earlier rejects no longer count
     */
    public record Changes(long run, long partition, String visit, String step, boolean clear, List<Reject> rejects) {}

    public Reject with(Status status, @Nullable String note) {
        return new Reject(number, phase, status, key, hash, place, cause, note);
    }

    public Reject withHash(long hash) {
        return new Reject(number, phase, status, key, hash, place, cause, note);
    }

    public Reject failedAgain(Phase phase, String cause) {
        return new Reject(number, phase, Status.REJECTED, key, hash, place, cause, null);
    }

    /** Returns what it adds to its step's counts while it is not resolved. */
    public Counts counts() {
        return switch (phase) {
            case READ -> new Counts(0, 0, 0, 0, 1, 0, 0);
            case PROCESS -> new Counts(1, 0, 0, 0, 0, 1, 0);
            case WRITE -> new Counts(1, 0, 0, 0, 0, 0, 1);
        };
    }
}
