package dev.partita.worker.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.fence.AttemptFence;
import dev.partita.internal.ledger.fence.ItemKeyTable;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.file.FileTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.LedgerCheckpointStore;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.node.Heartbeat;
import dev.partita.internal.springbatch.reader.ItemKeyStore;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.JobContextTracker;
import dev.partita.internal.springbatch.step.JournalStore;
import dev.partita.internal.springbatch.step.StepMarks;
import dev.partita.internal.springbatch.step.StepOwner;
import dev.partita.internal.springbatch.step.TransactionWatch;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.PartitionExecution;
import dev.partita.worker.internal.files.OutputFiles;
import dev.partita.worker.internal.files.StoredFiles;
import java.sql.Connection;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * An attempt, as the steps of its partition see it. It resumes from the claim's checkpoint, and makes each further one: the
 * step's counts and context, with a {@link StoredJournal} for all else.
 */
public final class WorkerStepOwner implements StepOwner {

    /** @param heartbeat is supplied late, because it reports on the slots, which need these services */
    public record Services(
            AttemptFence fence,
            OpenCheckpointTable openCheckpoints,
            ItemKeyTable itemKeys,
            RunTable runs,
            FinishedMarkWriter finishedMarks,
            BatchRepository batch,
            TransactionWatch transactions,
            ObjectProvider<Heartbeat> heartbeat) {}

    private final Attempt attempt;
    private final Claim claim;
    private final Services services;
    private final ContextCodec contexts;
    private final OutputFiles files;
    private final AttemptCheckpointStore ledger;
    private final JobContextTracker jobContext;
    private final ExecutionContext contextAtClaim;
    private final Supplier<ContextPropagator.Scope> runContext;
    private final Thread slot = Thread.currentThread();

    private volatile StoredJournal stored;
    private @Nullable AttemptJournalStore flow;
    private @Nullable ExecutionContext atFailure;

    /**
     * @param job as the manager has stored it
     * @param runContext restores the run's context on the calling thread
     * @param holdBack takes the checkpoint if the step's transaction is part of a shared one
     */
    public WorkerStepOwner(
            Attempt attempt,
            JobExecution job,
            OutputFiles files,
            Services services,
            Supplier<ContextPropagator.Scope> runContext,
            @Nullable Consumer<AttemptFence.Write> holdBack) {
        this.attempt = attempt;
        this.claim = attempt.claim();
        this.services = services;
        this.contexts = services.batch().contexts();
        this.files = files;
        this.runContext = runContext;
        String text = claim.checkpoint().context();
        this.contextAtClaim = contexts.read(text);
        this.ledger = new AttemptCheckpointStore(
                claim, job.getJobInstance().getId(), StoredContext.of(text, contextAtClaim), services, holdBack);
        this.stored = StoredJournal.takeFrom(contextAtClaim);
        this.jobContext = new JobContextTracker(job.getExecutionContext(), () -> attempt);
    }

    /** Puts the execution, its files and its copy of the job's context where the last checkpoint left them. */
    public void resume(StepExecution execution) {
        files.resume(stored.files());
        if (stored.jobContext() != null) {
            contexts.read(stored.jobContext()).toMap().forEach(jobContext::put);
        }
        execution.getJobExecution().setExecutionContext(jobContext);
        contextAtClaim.put(StepMarks.FINISHED, claim.checkpoint().finished());
        execution.setExecutionContext(contextAtClaim);
        claim.checkpoint().totals().applyTo(execution);
    }

    /** Call it if the partition's step is a FlowStep. */
    public AttemptJournalStore beginFlow(PartitionExecution execution) {
        flow = new AttemptJournalStore(attempt, execution, this, contexts);
        return flow;
    }

    @Override
    public Pending checkpointOf(FencedStepExecution step, Progress progress) {
        StoredJournal journal = progress.newWork() ? withJobContext(stored) : stored;
        return flow != null && step.visit() != null
                ? flow.checkpointOf(step, progress, journal)
                : checkpointOf(progress.counts(), progress.context(), journal);
    }

    Pending checkpointOf(Counts totals, ExecutionContext context, StoredJournal journal) {
        if (attempt.isCancelled()) {
            // The ledger may not know that yet, and the step may have skipped an item for the interrupt.
            throw ledger.ownershipLost();
        }
        StoredJournal nextJournal = withFiles(journal);
        StoredContext next = ledger.storedContext().changedTo(nextJournal.addedTo(context), contexts);
        Checkpoint checkpoint = claim.checkpoint().next(totals, next.text(), (String) context.get(StepMarks.FINISHED));
        return new Pending(checkpoint, () -> {
            if (!next.hasTextOf(ledger.storedContext()) || checkpoint.finished() != null) {
                attempt.noteProgress();
            }
            ledger.noteStored(next);
            stored = nextJournal;
        });
    }

    /** Stores a checkpoint between transactions. */
    void store(Counts totals, ExecutionContext context, StoredJournal journal) {
        checkpointOf(totals, context, withJobContext(journal)).storeIn(ledger).run();
    }

    /** Stores a context between transactions, with no new work behind it. */
    void storeContext(ExecutionContext context, StoredJournal journal) {
        StoredJournal next = withFiles(journal);
        ledger.storeContext(ledger.storedContext().changedTo(next.addedTo(context), contexts));
        stored = next;
    }

    @Override
    public void streamsOpened(FencedStepExecution step) {
        if (flow != null) {
            flow.streamsOpened(step, withJobContext(stored));
        } else {
            storeContext(step.getExecutionContext(), withJobContext(stored));
        }
    }

    @Override
    public ExecutionContext committedContextOf(FencedStepExecution step) {
        if (flow != null && step.visit() != null) {
            return flow.committedContextOf(step);
        }
        ExecutionContext committed = contexts.read(ledger.storedContext().text());
        StoredJournal.takeFrom(committed);
        return committed;
    }

    @Override
    public LedgerCheckpointStore ledgerStoreOf(FencedStepExecution step) {
        return ledger;
    }

    @Override
    public ItemKeyStore itemKeysOf(FencedStepExecution step) {
        return ledger.itemKeys();
    }

    @Override
    public FileTable fileTable() {
        return files.table();
    }

    @Override
    public JournalStore journal() {
        if (flow == null || flow.isInStep()) {
            throw new IllegalStateException(
                    "A partition's step cannot run another step inside itself. Make it a FlowStep.");
        }
        return flow;
    }

    @Override
    public long launch() {
        return claim.settings().launch();
    }

    @Override
    public boolean isAtLeastOnce() {
        return attempt.policy().atLeastOnce();
    }

    @Override
    public ContextPropagator.Scope enterContext() {
        return Thread.currentThread().equals(slot) ? () -> {} : runContext.get();
    }

    @Override
    public boolean isStillOwner() {
        boolean owns = !attempt.isCancelled() && services.fence().isStillOwner(claim.key());
        if (!owns) {
            ledger.noteDoubt();
        }
        return owns;
    }

    @Override
    public boolean isBeingReplaced() {
        return attempt.isCancelled();
    }

    @Override
    public boolean wantsStop() {
        return attempt.stopAs() != null;
    }

    @Override
    public boolean isInfrastructureFailure(Throwable failure) {
        return faultOf(failure, false) != Fault.JOB;
    }

    @Override
    public void inTransactionOn(@Nullable Connection connection) {
        attempt.inTransactionOn(connection);
    }

    @Override
    public void workEnds(FencedStepExecution step, boolean rolledBack) {
        if (step.visit() == null && step.getStatus() == BatchStatus.FAILED && atFailure == null) {
            atFailure = new ExecutionContext(step.getExecutionContext());
        }
    }

    /** A flow may have a transition for the failure of one of its steps, so that is an outcome even with a retry left. */
    @Override
    public boolean endsHere(FencedStepExecution step) {
        if (attempt.isCancelled() || faultOf((PartitionExecution) step) != Fault.JOB) {
            return false;
        }
        return switch (step.getStatus()) {
            case FAILED -> step.visit() != null || !attempt.hasRetryLeft();
            case STOPPED, STOPPING -> attempt.stopAs() == null || attempt.stopAs() == Outcome.STOPPED;
            default -> true;
        };
    }

    @Override
    public void stepEnds(FencedStepExecution step) {
        if (flow != null && step.visit() != null) {
            flow.concludeStep(ledger.hasOpenRow());
        }
    }

    @Override
    public long storedEndsOf(FencedStepExecution step) {
        return services.fence().failedAndStoppedAttemptsOf(claim.key().partition());
    }

    /** A step of an unknown kind, which has declared at-least-once, marks its checkpoints by this call. */
    @Override
    public void update(FencedStepExecution step) {
        if (step.getEndTime() != null) {
            workEnds(step, false);
        } else if ((flow == null || step.visit() != null)
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            Runnable afterCommit = step.storeCheckpoint();
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    afterCommit.run();
                }
            });
        }
    }

    /** The job execution is the manager's. All that a partition can ask of it is to stop, as a JobOperator does by this call. */
    @Override
    public void update(JobExecution job) {
        if (job.getStatus() == BatchStatus.STOPPING || job.getStatus() == BatchStatus.STOPPED) {
            services.runs().requestStop(job.getJobInstance().getId());
            attempt.stop(Outcome.STOPPED);
        } else if (job.getStatus() != BatchStatus.STARTED) {
            throw new IllegalStateException("A partition cannot make its job execution %s. Throw to fail the partition."
                    .formatted(job.getStatus()));
        }
    }

    /**
     * Tells whose fault the end of a step is. JOB means that its outcome, good or bad, is the step's own. Otherwise what
     * is in memory may be ahead of the database or behind it, and the next attempt must start from what is stored.
     */
    public Fault faultOf(PartitionExecution step) {
        boolean commitInDoubt = ledger.isInDoubt() || step.getStatus() == BatchStatus.UNKNOWN;
        Throwable cause = step.firstFailure();
        if (cause == null) {
            return commitInDoubt ? Fault.NODE : Fault.JOB;
        }
        return faultOf(cause, commitInDoubt);
    }

    public AttemptCheckpointStore ledgerStore() {
        return ledger;
    }

    /** Publishes the output files of a step that has completed, and returns its report. */
    public Ending.Report completed(StepExecution step) {
        files.publish(step.getExitStatus(), () -> store(Counts.of(step), step.getExecutionContext(), stored));
        StoredContext last = ledger.storedContext().changedTo(step.getExecutionContext(), contexts);
        return new Ending.Completed(
                step.getExitStatus(),
                jobContextChanges(true),
                Counts.of(step),
                claim.checkpoint().totals(),
                last.hasTextOf(ledger.storedContext()) ? null : last.text());
    }

    /** Where the work that was rolled back has overwritten a committed value, such as a total, that value is reported. */
    public Ending.Report failed(PartitionExecution step) {
        ExecutionContext context = new ExecutionContext(step.getExecutionContext());
        committedContextOf(step).toMap().forEach((key, value) -> {
            if (atFailure != null && Objects.equals(context.get(key), atFailure.get(key))) {
                context.put(key, value);
            }
        });
        context.remove(StepMarks.FINISHED);

        ExitStatus exit = step.getStatus() == BatchStatus.FAILED ? step.getExitStatus() : ExitStatus.FAILED;
        return new Ending.Failed(exit, jobContextChanges(false), contexts.writeIfReadable(context));
    }

    StoredJournal storedJournal() {
        return stored;
    }

    OutputFiles files() {
        return files;
    }

    private Fault faultOf(Throwable cause, boolean commitInDoubt) {
        return services.heartbeat().getObject().faultOf(cause, attempt.claimedAt(), commitInDoubt);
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

    private StoredJournal withJobContext(StoredJournal journal) {
        return journal.withJobContext(jobContextChanges(true));
    }

    /**
     * Returns what the partition has put in the job's context, or null if nothing.
     *
     * @param whole whether to throw for a value that cannot reach the manager, and not leave it out
     */
    private @Nullable String jobContextChanges(boolean whole) {
        ExecutionContext changes = new ExecutionContext();
        for (String key : jobContext.keysChangedBy(attempt)) {
            ExecutionContext alone = new ExecutionContext();
            alone.put(key, jobContext.get(key));
            if (ContextCodec.isPlain(alone) || contexts.writeIfReadable(alone) != null) {
                changes.put(key, alone.get(key));
            } else if (whole) {
                throw new IllegalStateException(
                        "The job's context cannot carry the value of '%s', a %s, because the repository's serializer cannot write it and read it back. Put a text or a number there, or keep the value in a bean."
                                .formatted(
                                        key,
                                        requireNonNull(alone.get(key))
                                                .getClass()
                                                .getName()));
            }
        }
        return changes.isEmpty() ? null : contexts.write(changes);
    }
}
