package dev.partita.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint that a step's transaction stores in a business database. It is stored as JSON, so the names of the
 * components must not change.
 *
 * @param sequence counts the transactions that have tried to commit, from 1
 * @param totals the counts of the step execution
 * @param own the counts of this attempt alone; null on a manager
 * @param finished the exit code with which a partition's step has finished, if it has
 * @param jobChanges what a manager's step has changed in the job's context, if anything
 */
public record CommittedState(
        long sequence,
        Counts totals,
        @Nullable Counts own,
        String context,
        @Nullable String finished,
        @Nullable JobChanges jobChanges) {

    /** @param put a serialized context */
    public record JobChanges(String put, List<String> removed) {}
}
