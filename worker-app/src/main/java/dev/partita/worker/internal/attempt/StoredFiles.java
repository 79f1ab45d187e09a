package dev.partita.worker.internal.attempt;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a partition's checkpoint says of its output files. The names of the components are stored, and must not change.
 *
 * @param copies for each target, the copy that goes with the checkpoint
 * @param completion how the step completed, once its streams have closed. The copies are whole from then on.
 * @param published whether they have been moved into place, so that only their folders are left to delete
 */
record StoredFiles(Map<String, Copy> copies, @Nullable Completion completion, boolean published) {

    /** @param visit the step of the partition's flow that opened it last, if there is a flow */
    record Copy(int attempt, @Nullable String visit) {}

    record Completion(String exitCode, String exitDescription) {}
}
