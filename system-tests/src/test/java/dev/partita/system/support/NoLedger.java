package dev.partita.system.support;

import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.LedgerCheckpointStore;
import java.util.UUID;

/** For a test of a business database's checkpoints alone. */
public final class NoLedger implements LedgerCheckpointStore {

    @Override
    public Runnable store(Checkpoint checkpoint) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void openRow(UUID id, String step, String route) {}

    @Override
    public void copyRow(UUID id, Checkpoint committed) {}

    @Override
    public void closeRow(UUID id, Checkpoint last, boolean confirmed) {}

    @Override
    public RuntimeException ownershipLost() {
        return new IllegalStateException("The row has been closed");
    }
}
