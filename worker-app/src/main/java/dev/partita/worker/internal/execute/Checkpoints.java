package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.ContextCodec;
import dev.partita.internal.fence.FinishOnce;
import dev.partita.internal.fence.TransactionWatch;
import dev.partita.internal.ledger.Checkpoint;
import dev.partita.internal.ledger.CheckpointTable;
import dev.partita.internal.ledger.Claim;
import dev.partita.internal.ledger.Counts;
import dev.partita.internal.ledger.Ending;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Takes one attempt's checkpoints through the fence. */
final class Checkpoints {

    record Services(CheckpointTable table, Finisher finisher, ContextCodec contexts, TransactionWatch transactions) {}

    private final Attempt attempt;
    private final Claim claim;
    private final Services services;
    private volatile StoredContext stored;
    private volatile boolean inDoubt;

    Checkpoints(Attempt attempt, Services services) {
        this.attempt = attempt;
        this.claim = attempt.claim();
        this.services = services;
        this.stored = new StoredContext(claim.context(), null);
    }

    /** Returns the context that the attempt starts from. */
    ExecutionContext load() {
        ExecutionContext context = services.contexts().read(claim.context());
        stored = StoredContext.of(claim.context(), context);
        context.put(FinishOnce.MARK, claim.finished());
        return context;
    }

    /** Stores a checkpoint that commits with this thread's transaction, or where that cannot be, right after it. */
    void storeWithChunk(Counts totals, ExecutionContext context, Runnable onceStored) {
        StoredContext changed = stored.changedTo(context, services.contexts());
        String finished = claim.finished() == null ? (String) context.get(FinishOnce.MARK) : null;
        Checkpoint checkpoint = new Checkpoint(claim, totals, changed == null ? null : changed.text(), finished);

        boolean shareable =
                finished != null && changed == null && services.transactions().isEmpty();
        boolean inChunk = !shareable && services.transactions().connection() != null;
        if (inChunk) {
            requireStanding(services.table().store(checkpoint, true));
        }
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                if (!inChunk) {
                    storeApart(checkpoint, shareable);
                }
                noteStored(changed, finished != null);
                onceStored.run();
            }
        });
    }

    /** Stores a checkpoint between transactions. */
    void store(Counts totals, ExecutionContext context) {
        StoredContext changed = stored.changedTo(context, services.contexts());
        storeApart(new Checkpoint(claim, totals, changed == null ? null : changed.text(), null), false);
        noteStored(changed, false);
    }

    /** Waits until the claim is on disk, so that no crash of the database can make this attempt unhappen. */
    void makeClaimDurable() {
        storeApart(new Checkpoint(claim, claim.counts(), null, null), false);
    }

    /** Tells whether a checkpoint was refused or may have been lost, so that memory no longer tells what is stored. */
    boolean inDoubt() {
        return inDoubt;
    }

    Ending.Completion completion(StepExecution step) {
        StoredContext changed = stored.changedTo(step.getExecutionContext(), services.contexts());
        return new Ending.Completion(
                step.getExitStatus(), Counts.of(step), claim.counts(), changed == null ? null : changed.text());
    }

    private void storeApart(Checkpoint checkpoint, boolean shareable) {
        try {
            requireStanding(
                    shareable
                            ? services.finisher().store(checkpoint)
                            : services.table().store(checkpoint, false));
        } catch (RuntimeException e) {
            inDoubt = true;
            throw e;
        }
    }

    private void noteStored(@Nullable StoredContext changed, boolean finished) {
        if (changed != null) {
            stored = changed;
        }
        if (changed != null || finished) {
            attempt.noteProgress();
        }
    }

    private void requireStanding(boolean stands) {
        if (!stands) {
            inDoubt = true;
            throw new IllegalStateException(
                    "Attempt %d at partition '%s' has been taken over, so its chunk must not commit"
                            .formatted(claim.key().number(), claim.name()));
        }
    }
}
