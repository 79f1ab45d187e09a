package dev.partita.internal.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One owner's store in the ledger. It also records each row that the step opens in a business database. While such a record
 * exists, nobody resumes the step, and its run does not end.
 */
public interface LedgerCheckpointStore extends CheckpointStore {

    /** @param step its own name, by which another node can find its DataSource */
    void openRow(UUID id, String step, String route);

    /** Stores a copy of what has committed in the row. */
    void copyRow(UUID id, Checkpoint committed);

    /**
     * @param last null if nothing has committed
     * @param confirmed whether the step knows that this checkpoint has committed
     */
    void closeRow(UUID id, @Nullable Checkpoint last, boolean confirmed);

    /** Notes that the owner has been replaced, and returns the exception to throw. */
    RuntimeException ownershipLost();
}
