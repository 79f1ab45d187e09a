package dev.partita.worker.internal.execute;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.fence.ContextCodec;
import dev.partita.internal.fence.StepProgress;
import dev.partita.internal.fence.TransactionWatch;
import dev.partita.internal.ledger.Checkpoint;
import dev.partita.internal.ledger.CheckpointTable;
import dev.partita.internal.ledger.Claim;
import dev.partita.internal.ledger.Counts;
import dev.partita.internal.ledger.Ending;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Takes one attempt's checkpoints through the fence. */
final class Checkpoints {

    record Services(CheckpointTable table, Finisher finisher, ContextCodec contexts, TransactionWatch transactions) {}

    private final Attempt attempt;
    private final Claim claim;
    private final Services services;
    private volatile StoredContext stored;
    private volatile StoredJournal journal = StoredJournal.EMPTY;
    private @Nullable JobContextChanges jobContext;
    private @Nullable ExecutionContext atFailure;
    private volatile boolean inDoubt;

    Checkpoints(Attempt attempt, Services services) {
        this.attempt = attempt;
        this.claim = attempt.claim();
        this.services = services;
        this.stored = new StoredContext(claim.context(), null);
    }

    /** Puts the execution, and its copy of the job's context, where the last checkpoint left them. */
    void resume(StepExecution execution) {
        ExecutionContext context = services.contexts().read(claim.context());
        stored = StoredContext.of(claim.context(), context);
        journal = StoredJournal.takeFrom(context);
        jobContext = new JobContextChanges(execution.getJobExecution(), journal.jobContext(), services.contexts());
        context.put(StepProgress.FINISHED, claim.finished());
        execution.setExecutionContext(context);
        claim.counts().applyTo(execution);
    }

    /** Returns the journal as it is stored. */
    StoredJournal journal() {
        return journal;
    }

    /** See {@link Custodian#checkpoint}. */
    Runnable storeWithChunk(Counts totals, ExecutionContext context, StoredJournal visits) {
        StoredJournal next = visits.withJobContext(jobContextChanges());
        StoredContext changed = stored.changedTo(next.addedTo(context), services.contexts());
        String finished = claim.finished() == null ? (String) context.get(StepProgress.FINISHED) : null;
        Checkpoint checkpoint = new Checkpoint(claim, totals, changed == null ? null : changed.text(), finished);
        boolean shareable =
                finished != null && changed == null && services.transactions().isEmpty();
        boolean inChunk = !shareable && services.transactions().connection() != null;
        if (inChunk) {
            requireStanding(services.table().store(checkpoint, true));
        }
        return () -> {
            if (!inChunk) {
                storeApart(() -> shareable
                        ? services.finisher().store(checkpoint)
                        : services.table().store(checkpoint, false));
            }
            noteStored(changed, next);
            if (changed != null || finished != null) {
                attempt.noteProgress();
            }
        };
    }

    /** Stores a checkpoint between transactions. */
    void store(Counts totals, ExecutionContext context, StoredJournal visits) {
        storeWithChunk(totals, context, visits).run();
    }

    /** Stores a context between transactions, with no new work behind it, so that it does not count as progress. */
    void storeContext(ExecutionContext context, StoredJournal next) {
        StoredContext changed = stored.changedTo(next.addedTo(context), services.contexts());
        if (changed != null) {
            storeApart(() -> services.table().storeContext(claim, changed.text()));
        }
        noteStored(changed, next);
    }

    /** Waits until the claim is on disk, so that no crash of the database can make this attempt unhappen. */
    void makeClaimDurable() {
        storeApart(() -> services.table().store(new Checkpoint(claim, claim.counts(), null, null), false));
    }

    /** Tells whether a checkpoint was refused or may have been lost, so that memory no longer tells what is stored. */
    boolean inDoubt() {
        return inDoubt;
    }

    Ending.Report completed(StepExecution step) {
        StoredContext changed = stored.changedTo(step.getExecutionContext(), services.contexts());
        return new Ending.Completed(
                step.getExitStatus(),
                jobContextChanges(),
                Counts.of(step),
                claim.counts(),
                changed == null ? null : changed.text());
    }

    /** Notes the context of a step that has failed, before its listeners see it. */
    void noteFailure(ExecutionContext context) {
        if (atFailure == null) {
            atFailure = new ExecutionContext(context);
        }
    }

    /** Where the work that was rolled back has overwritten a committed value, such as a total, that value is reported. */
    Ending.Report failed(StepExecution step) {
        ExecutionContext context = new ExecutionContext(step.getExecutionContext());
        ExecutionContext committed = services.contexts().read(stored.text());
        StoredJournal.takeFrom(committed);
        committed.toMap().forEach((key, value) -> {
            if (atFailure != null && Objects.equals(context.get(key), atFailure.get(key))) {
                context.put(key, value);
            }
        });
        context.remove(StepProgress.FINISHED);
        // Spring Batch leaves a step COMPLETED when a listener or a stream fails after its work.
        ExitStatus exit = step.getStatus() == BatchStatus.FAILED ? step.getExitStatus() : ExitStatus.FAILED;
        return new Ending.Failed(exit, jobContextChanges(), services.contexts().writeIfReadable(context));
    }

    private @Nullable String jobContextChanges() {
        return requireNonNull(jobContext).serialized();
    }

    private void storeApart(BooleanSupplier store) {
        try {
            requireStanding(store.getAsBoolean());
        } catch (RuntimeException e) {
            inDoubt = true;
            throw e;
        }
    }

    private void noteStored(@Nullable StoredContext changed, StoredJournal next) {
        if (changed != null) {
            stored = changed;
        }
        journal = next;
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
