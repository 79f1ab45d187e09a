package dev.partita.worker.internal.checkpoint;

import dev.partita.internal.ledger.fence.AttemptFence;
import dev.partita.internal.ledger.fence.AttemptFence.Write;
import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerCheckpointStore;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.worker.internal.checkpoint.WorkerStepOwner.Services;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores one attempt's checkpoints in the ledger, behind the {@link AttemptFence}, and knows what it has stored. */
public final class AttemptCheckpointStore implements LedgerCheckpointStore {

    private final Claim claim;
    private final long run;
    private final Services services;
    private final AttemptFence fence;
    private final @Nullable Consumer<Write> holdBack;

    private volatile StoredContext stored;
    private ItemKeyStore.@Nullable Piece keysToSend;
    private volatile boolean inDoubt;
    private volatile boolean rowIsOpen;

    /** @param holdBack takes the checkpoint if the step's transaction is part of a shared one, which is fenced at its end */
    AttemptCheckpointStore(
            Claim claim, long run, StoredContext stored, Services services, @Nullable Consumer<Write> holdBack) {
        this.claim = claim;
        this.run = run;
        this.stored = stored;
        this.services = services;
        this.fence = services.fence();
        this.holdBack = holdBack;
    }

    @Override
    public Runnable store(Checkpoint checkpoint) {
        Write write = writeOf(checkpoint);
        if (holdBack != null) {
            holdBack.accept(write);
            return () -> {};
        }
        if (checkpoint.finished() != null
                && !write.contextChanged()
                && services.transactions().isEmpty()) {
            return () -> storeInOwnTransaction(() -> services.finishedMarks().store(write));
        }
        if (!isInTransaction()) {
            return () -> storeInOwnTransaction(() -> fence.storeInOwnTransaction(write));
        }
        ItemKeyStore.Piece keys = keysToSend;
        keysToSend = null;
        if (!(keys == null ? fence.storeInChunk(write) : fence.storeInChunk(write, run, keys))) {
            throw ownershipLost();
        }
        return () -> {};
    }

    @Override
    public void openRow(UUID id, String step, String route) {
        storeInOwnTransaction(() -> services.openCheckpoints().add(id, step, route, run, claim));
        rowIsOpen = true;
    }

    @Override
    public void copyRow(UUID id, Checkpoint committed) {
        storeInOwnTransaction(() -> fence.storeCopy(writeOf(committed)));
    }

    @Override
    public void closeRow(UUID id, @Nullable Checkpoint last, boolean confirmed) {
        services.openCheckpoints().close(id, last);
        rowIsOpen = false;
    }

    @Override
    public RuntimeException ownershipLost() {
        inDoubt = true;
        return new IllegalStateException(
                "Attempt %d at partition '%s' has been taken over, so its chunk must not commit"
                        .formatted(claim.key().number(), claim.name()));
    }

    /** Returns a store that sends a chunk's keys together with its checkpoint, where both go to the ledger. */
    ItemKeyStore itemKeys() {
        return services.itemKeys().of(run, this::isInTransaction, keys -> keysToSend = keys);
    }

    /** Stores a context with no new work behind it, so that it does not count as progress. */
    void storeContext(StoredContext next) {
        if (!next.hasTextOf(stored)) {
            storeInOwnTransaction(() -> fence.storeContext(claim, next.text()));
        }
        stored = next;
    }

    /** See {@link FencedStepExecution#hasReadAllItems}. */
    public void clearFinishedMark() {
        storeInOwnTransaction(() -> fence.clearFinishedMark(claim.key()));
    }

    /** Waits until the claim is on disk, so that no crash of the database can make this attempt unhappen. */
    public void makeClaimDurable() {
        Checkpoint start = claim.checkpoint();
        storeInOwnTransaction(
                () -> fence.storeInOwnTransaction(writeOf(start.next(start.totals(), stored.text(), null))));
    }

    StoredContext storedContext() {
        return stored;
    }

    void noteStored(StoredContext context) {
        stored = context;
    }

    /** Tells whether a checkpoint was refused or may have been lost, so that memory no longer tells what is stored. */
    boolean isInDoubt() {
        return inDoubt;
    }

    void noteDoubt() {
        inDoubt = true;
    }

    /** Tells whether a row in a business database has not been closed. Closing it will overwrite whatever is stored meanwhile. */
    boolean hasOpenRow() {
        return rowIsOpen;
    }

    private Write writeOf(Checkpoint checkpoint) {
        return new Write(claim, checkpoint, !checkpoint.context().equals(stored.text()));
    }

    private boolean isInTransaction() {
        return services.transactions().connection() != null;
    }

    private void storeInOwnTransaction(BooleanSupplier store) {
        try {
            if (!store.getAsBoolean()) {
                throw ownershipLost();
            }
        } catch (RuntimeException e) {
            if (!Fault.isRefusal(e)) {
                inDoubt = true;
            }
            throw e;
        }
    }
}
