package dev.partita.internal.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step has committed: all that another execution needs to go on from there. A business database has it as JSON, so
 * the names of the components must not change.
 *
 * @param sequence in a business database, counts the transactions that have tried to commit, from 1; otherwise 0
 * @param totals the counts of the step execution
 * @param own the counts of this attempt alone; null on a manager
 * @param context the step's, serialized. A partition's also holds its journal, its files and its changes to the job's context
 * @param finished the exit code with which a partition's step has committed its last transaction, if it has
 * @param jobChanges what a manager's step has changed in the job's context, if anything
 * @param rejects the changes to the step's rejects that the ledger is to store with it
 */
public record Checkpoint(
        long sequence,
        Counts totals,
        @Nullable Counts own,
        String context,
        @Nullable String finished,
        @Nullable JobChanges jobChanges,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Reject.Changes> rejects) {

    /** @param put a serialized context */
    public record JobChanges(String put, List<String> removed) {}

    public static Checkpoint ofPartition(Counts totals, Counts own, String context, @Nullable String finished) {
        return new Checkpoint(0, totals, own, context, finished, null, List.of());
    }

    /** Returns the checkpoint of an attempt that has started from this one. It has the finished mark only if that is new. */
    public Checkpoint next(Counts totals, String context, @Nullable String finished) {
        return ofPartition(totals, totals.minus(this.totals), context, this.finished == null ? finished : null);
    }

    public Checkpoint numbered(long sequence) {
        return new Checkpoint(sequence, totals, own, context, finished, jobChanges, rejects);
    }

    public Checkpoint with(List<Reject.Changes> rejects) {
        return new Checkpoint(sequence, totals, own, context, finished, jobChanges, rejects);
    }
}
