package dev.partita.worker.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.fence.AttemptFence;
import dev.partita.internal.ledger.fence.ItemKeyTable;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.CommittedState;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.node.Heartbeat;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepProgress;
import dev.partita.internal.springbatch.step.TransactionWatch;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.PartitionExecution;
import dev.partita.worker.internal.files.OutputFiles;
import dev.partita.worker.internal.files.StoredFiles;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Takes one attempt's checkpoints through the fence. */
public final class Checkpoints {

    /** @param heartbeat is supplied late, because it reports on the slots, which need these services */
    public record Services(
            AttemptFence table,
            OpenCheckpointTable openCheckpoints,
            FinishedMarkWriter finishedMarks,
            ContextCodec contexts,
            TransactionWatch transactions,
            Supplier<Heartbeat> heartbeat) {}

    private final Attempt attempt;
    private final Claim claim;
    private final Services services;
    private final OutputFiles files;
    private final @Nullable Consumer<Checkpoint> holdBack;
    private volatile StoredContext stored;
    private volatile StoredJournal journal = StoredJournal.EMPTY;
    private @Nullable JobContextChanges jobContext;
    private @Nullable ExecutionContext atFailure;

    /** A checkpoint was refused or may have been lost, so memory no longer tells what is stored. */
    private volatile boolean inDoubt;

    private volatile boolean openElsewhere;

    private record Keys(long run, ItemKeyStore.Piece piece) {}

    private @Nullable Keys keysToSend;

    /** @param holdBack takes the checkpoint if the step's transaction is part of a shared one, which is fenced at its end */
    public Checkpoints(Attempt attempt, OutputFiles files, Services services, @Nullable Consumer<Checkpoint> holdBack) {
        this.holdBack = holdBack;
        this.files = files;
        this.attempt = attempt;
        this.claim = attempt.claim();
        this.services = services;
        this.stored = new StoredContext(claim.context(), null);
    }

    /** Puts the execution, and its copy of the job's context, where the last checkpoint left them. */
    public void resume(StepExecution execution) {
        ExecutionContext context = services.contexts().read(claim.context());
        stored = StoredContext.of(claim.context(), context);
        journal = StoredJournal.takeFrom(context);
        files.resume(journal.files());
        jobContext = new JobContextChanges(
                execution.getJobExecution().getExecutionContext(), journal.jobContext(), services.contexts());
        execution.getJobExecution().setExecutionContext(jobContext);
        context.put(StepProgress.FINISHED, claim.finished());
        execution.setExecutionContext(context);
        claim.counts().applyTo(execution);
    }

    /** Returns the journal as it is stored. */
    public StoredJournal journal() {
        return journal;
    }

    public OutputFiles files() {
        return files;
    }

    /** See {@link StepOwner#registrationOf}. */
    public BusinessCheckpoint.Registration registrationOf(long run, String step) {
        return new BusinessCheckpoint.Registration() {
            @Override
            public void add(UUID id, String route) {
                storeInOwnTransaction(() -> services.openCheckpoints().add(id, step, route, run, claim));
                openElsewhere = true;
            }

            @Override
            public void close(UUID id, @Nullable CommittedState last, boolean confirmed) {
                services.openCheckpoints().close(id, last);
                openElsewhere = false;
            }
        };
    }

    /** Returns a store that sends a chunk's keys together with its checkpoint, where both go to the ledger. */
    public ItemKeyStore sendingWithCheckpoints(ItemKeyTable table) {
        return new ItemKeyStore() {
            @Override
            public void append(Piece piece) {
                if (table.inTransaction().getAsBoolean()) {
                    keysToSend = new Keys(table.run(), piece);
                } else {
                    table.append(piece);
                }
            }

            @Override
            public void read(long segment, long end, Consumer<byte[]> pieces) {
                table.read(segment, end, pieces);
            }

            @Override
            public void delete(long segment) {
                table.delete(segment);
            }
        };
    }

    /** Tells whether a business checkpoint has not been closed. Closing it will overwrite whatever is stored meanwhile. */
    public boolean isOpenElsewhere() {
        return openElsewhere;
    }

    public long failedAndStoppedAttempts() {
        return services.table().failedAndStoppedAttemptsOf(claim.key().partition());
    }

    /** See {@link StepOwner#isReplaced}. */
    public boolean isReplaced() {
        boolean replaced = attempt.isCancelled() || !services.table().isStillOwner(claim.key());
        if (replaced) {
            inDoubt = true;
        }
        return replaced;
    }

    /**
     * See {@link StepOwner#checkpoint}.
     *
     * @param business null unless this thread's transaction is to be fenced in a business database
     */
    public Runnable storeWithChunk(
            @Nullable BusinessCheckpoint business, Counts totals, ExecutionContext context, StoredJournal visits) {
        // The ledger may not know yet that the attempt is cancelled, and the step may have skipped an item for the
        // interrupt.
        requireOwnership(!attempt.isCancelled());
        StoredJournal next = withFiles(visits);
        StoredContext changed = stored.changedTo(next.addedTo(context), services.contexts());
        String finished = claim.finished() == null ? (String) context.get(StepProgress.FINISHED) : null;
        Checkpoint checkpoint = new Checkpoint(claim, totals, changed == null ? null : changed.text(), finished);
        Runnable afterCommit = business == null ? storeInLedger(checkpoint) : storeIn(business, checkpoint);
        return () -> {
            afterCommit.run();
            noteStored(changed, next);
            if (changed != null || finished != null) {
                attempt.noteProgress();
            }
        };
    }

    private Runnable storeInLedger(Checkpoint checkpoint) {
        if (holdBack != null) {
            holdBack.accept(checkpoint);
            return () -> {};
        }
        if (checkpoint.finished() != null
                && checkpoint.context() == null
                && services.transactions().isEmpty()) {
            return () -> storeInOwnTransaction(() -> services.finishedMarks().store(checkpoint));
        }
        if (services.transactions().connection() == null) {
            return () -> storeInOwnTransaction(() -> services.table().store(checkpoint, false));
        }
        Keys keys = keysToSend;
        keysToSend = null;
        requireOwnership(
                keys == null
                        ? services.table().store(checkpoint, true)
                        : services.table().storeInChunk(checkpoint, keys.run(), keys.piece()));
        return () -> {};
    }

    private Runnable storeIn(BusinessCheckpoint business, Checkpoint checkpoint) {
        String context = requireNonNullElse(checkpoint.context(), stored.text());
        Runnable confirm = business.store(sequence -> new CommittedState(
                sequence, checkpoint.totals(), checkpoint.own(), context, checkpoint.finished(), null));
        requireOwnership(confirm != null);
        return () -> {
            requireNonNull(confirm).run();
            storeInOwnTransaction(() -> services.table().storeCopy(checkpoint));
        };
    }

    /** Adds the output files, which are on the disk by the time that the checkpoint commits. */
    private StoredJournal withFiles(StoredJournal journal) {
        StoredFiles named = files.toStore();
        if (named != null && TransactionSynchronizationManager.isActualTransactionActive()) {
            // Registered after the writers' own, which flush at the commit.
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    files.force();
                }
            });
        } else if (named != null) {
            files.force();
        }
        return journal.withFiles(named);
    }

    /** Adds what the partition has put in the job's context so far. */
    public StoredJournal withJobContext(StoredJournal visits) {
        return visits.withJobContext(jobContextChanges());
    }

    /** Returns the journal to store with a checkpoint of that step. */
    public StoredJournal journalFor(FencedStepExecution step) {
        return step.storesOnlyMarks() ? journal : withJobContext(journal);
    }

    /** Returns the partition's context as it is stored. */
    public ExecutionContext committedContext() {
        ExecutionContext committed = services.contexts().read(stored.text());
        StoredJournal.takeFrom(committed);
        return committed;
    }

    /** Stores a checkpoint between transactions. */
    public void store(Counts totals, ExecutionContext context, StoredJournal visits) {
        storeWithChunk(null, totals, context, withJobContext(visits)).run();
    }

    /** Stores a context between transactions, with no new work behind it, so that it does not count as progress. */
    public void storeContext(ExecutionContext context, StoredJournal visits) {
        StoredJournal next = withFiles(visits);
        StoredContext changed = stored.changedTo(next.addedTo(context), services.contexts());
        if (changed != null) {
            storeInOwnTransaction(() -> services.table().storeContext(claim, changed.text()));
        }
        noteStored(changed, next);
    }

    /** See {@link FencedStepExecution#hasReadAllItems}. */
    public void clearFinishedMark() {
        storeInOwnTransaction(() -> services.table().clearFinishedMark(claim.key()));
    }

    /** Waits until the claim is on disk, so that no crash of the database can make this attempt unhappen. */
    public void makeClaimDurable() {
        storeInOwnTransaction(() -> services.table().store(new Checkpoint(claim, claim.counts(), null, null), false));
    }

    /**
     * Tells whose fault the end of a step is. JOB means that its outcome, good or bad, is the step's own. Otherwise what
     * is in memory may be ahead of the database or behind it, and the next attempt must start from what is stored.
     */
    public Fault faultOf(PartitionExecution step) {
        boolean commitInDoubt = inDoubt || step.getStatus() == BatchStatus.UNKNOWN;
        Throwable cause = step.firstFailure();
        if (cause == null) {
            return commitInDoubt ? Fault.NODE : Fault.JOB;
        }
        return faultOf(cause, commitInDoubt);
    }

    public Fault faultOf(Throwable cause, boolean commitInDoubt) {
        return services.heartbeat().get().faultOf(cause, attempt.claimedAt(), commitInDoubt);
    }

    /** Publishes the output files of a step that has completed, and returns its report. */
    public Ending.Report completed(StepExecution step) {
        files.publish(step.getExitStatus(), () -> store(Counts.of(step), step.getExecutionContext(), journal));
        StoredContext changed = stored.changedTo(step.getExecutionContext(), services.contexts());
        return new Ending.Completed(
                step.getExitStatus(),
                jobContextChanges(),
                Counts.of(step),
                claim.counts(),
                changed == null ? null : changed.text());
    }

    /** Notes the context of a step that has failed, before its listeners see it. */
    public void noteFailure(ExecutionContext context) {
        if (atFailure == null) {
            atFailure = new ExecutionContext(context);
        }
    }

    /** Where the work that was rolled back has overwritten a committed value, such as a total, that value is reported. */
    public Ending.Report failed(StepExecution step) {
        ExecutionContext context = new ExecutionContext(step.getExecutionContext());
        committedContext().toMap().forEach((key, value) -> {
            if (atFailure != null && Objects.equals(context.get(key), atFailure.get(key))) {
                context.put(key, value);
            }
        });
        context.remove(StepProgress.FINISHED);

        ExitStatus exit = step.getStatus() == BatchStatus.FAILED ? step.getExitStatus() : ExitStatus.FAILED;
        return new Ending.Failed(
                exit,
                requireNonNull(jobContext).serialized(unstorable -> {}),
                services.contexts().writeIfReadable(context));
    }

    private @Nullable String jobContextChanges() {
        return requireNonNull(jobContext).serialized();
    }

    private void storeInOwnTransaction(BooleanSupplier store) {
        try {
            requireOwnership(store.getAsBoolean());
        } catch (RuntimeException e) {
            if (!Fault.isRefusal(e)) {
                inDoubt = true;
            }
            throw e;
        }
    }

    private void noteStored(@Nullable StoredContext changed, StoredJournal next) {
        if (changed != null) {
            stored = changed;
        }
        journal = next;
    }

    private void requireOwnership(boolean stands) {
        if (!stands) {
            inDoubt = true;
            throw new IllegalStateException(
                    "Attempt %d at partition '%s' has been taken over, so its chunk must not commit"
                            .formatted(claim.key().number(), claim.name()));
        }
    }
}
