package dev.partita.manager.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.business.BusinessCheckpoint;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.run.StepTable;
import dev.partita.internal.model.CommittedState;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Encoding;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepProgress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Stores the start, the checkpoints and the end of each step that a run executes on this manager. A step's end is
 * stored only after its listeners have run and its streams have closed.
 */
final class StepStore {

    private final OwnedRun run;
    private final FencedJobExecution execution;
    private final RunWrites writes;
    private final RunJournal history;

    private final StepTable table;
    private final Encoding encoding;
    private final OpenCheckpointTable openCheckpoints;
    private final BatchRepository batch;
    private final JobRepository plain;
    private final SharedJobContext jobContext;

    /** The steps whose end has not been stored, and the contexts that they started from. */
    private final Map<StepExecution, ExecutionContext> running = new ConcurrentHashMap<>();

    StepStore(
            OwnedRun run,
            FencedJobExecution execution,
            RunWrites writes,
            RunJournal history,
            Ledger ledger,
            BatchRepository batch) {
        this.run = run;
        this.execution = execution;
        this.writes = writes;
        this.history = history;

        this.table = ledger.steps();
        this.encoding = ledger.encoding();
        this.openCheckpoints = ledger.openCheckpoints();
        this.batch = batch;
        this.plain = batch.plain();
        this.jobContext = new SharedJobContext(execution.getExecutionContext(), running::containsKey);
    }

    SharedJobContext jobContext() {
        return jobContext;
    }

    FencedStepExecution create(String name, ExecutionContext context) {
        run.requireHeld();
        // An enclosing step's changes to the job's context commit with its first inner step.
        jobContext.release(FencedStepExecution.current());
        String visit = writes.releasingOnInfrastructureFailure(history::journal).begin(name);
        JobExecution scratch =
                new JobExecution(execution.getId(), execution.getJobInstance(), execution.getJobParameters());
        writes.write(() -> {
            StepExecution created = batch.createStepExecution(name, scratch, context);
            table.add(run.token(), created.getId(), visit);
            history.countsHandedOver(visit).ifPresent(counts -> {
                counts.applyTo(created);
                plain.update(created);
            });
        });
        StepExecution created = scratch.getStepExecutions().iterator().next();

        FencedStepExecution step = new FencedStepExecution(created.getId(), name, execution, visit);
        step.setVersion(requireNonNull(created.getVersion()));
        step.setCreateTime(created.getCreateTime());
        step.setExecutionContext(created.getExecutionContext());
        Counts.of(created).applyTo(step);
        execution.addStepExecution(step);
        running.put(step, new ExecutionContext(context));
        return step;
    }

    Runnable checkpoint(FencedStepExecution step) {
        if (run.isGone()) {
            throw run.ownershipLost();
        }
        BusinessCheckpoint business = step.businessCheckpoint();
        Runnable afterCommit = business == null ? storeInLedger(step) : storeIn(business, step);
        return () -> {
            afterCommit.run();
            jobContext.release(step);
            if (!Objects.equals(running.get(step), step.getExecutionContext())) {
                run.noteProgress();
            }
        };
    }

    BusinessCheckpoint.Registration registrationOf(FencedStepExecution step, String name) {
        return new BusinessCheckpoint.Registration() {
            @Override
            public void add(UUID id, String route) {
                writes.write(
                        () -> openCheckpoints.add(id, name, route, run.token().run(), step.getId()));
            }

            @Override
            public void close(UUID id, @Nullable CommittedState last, boolean confirmed) {
                if (confirmed) {
                    writes.write(() -> openCheckpoints.close(id, last));
                } else {
                    // That commit's changes to the job's context have not been copied either.
                    writes.writeWithJobContext(authorOf(step), () -> openCheckpoints.close(id, last));
                }
            }
        };
    }

    void streamsOpened(FencedStepExecution step) {
        storeCheckpoint(step, () -> {});
        jobContext.release(step);
    }

    ExecutionContext committedContextOf(FencedStepExecution step) {
        return writes.read(() -> batch.executionContexts().getExecutionContext(step));
    }

    /** During a handover, completed work is still stored. Anything else is left for the next manager. */
    boolean endsHere(StepExecution step) {
        return !run.isGone() && (!run.isBeingReplaced() || step.getStatus() == BatchStatus.COMPLETED);
    }

    private Runnable storeInLedger(FencedStepExecution step) {
        if (!writes.inTransaction()) {
            return () -> storeCheckpoint(step, () -> {});
        }
        storeCheckpoint(step, () -> {});
        return () -> {};
    }

    private Runnable storeIn(BusinessCheckpoint business, FencedStepExecution step) {
        Runnable confirm = business.store(sequence -> new CommittedState(
                sequence,
                Counts.of(step),
                null,
                batch.contexts().write(step.getExecutionContext()),
                null,
                execution.isInListeners()
                        ? new CommittedState.JobChanges(batch.contexts().write(jobContext), List.of())
                        : jobContext.changesOf(authorOf(step), batch.contexts())));
        if (confirm == null) {
            throw run.ownershipLost();
        }
        return () -> {
            confirm.run();
            storeCheckpoint(step, () -> openCheckpoints.noteCopied(business.id(), business.sequence()));
        };
    }

    private void storeCheckpoint(FencedStepExecution step, Runnable also) {
        if (step.standsForJob()) {
            writes.writeWithJobContext(authorOf(step), also);
            return;
        }
        Runnable ofStep = () -> {
            plain.updateExecutionContext(step);
            plain.update(step);
            also.run();
        };
        if (jobContext.mayHaveChanged(step)) {
            writes.writeWithJobContext(step, ofStep);
        } else {
            writes.write(ofStep);
        }
    }

    private static Object authorOf(FencedStepExecution step) {
        return step.standsForJob() ? Thread.currentThread() : step;
    }

    /** A step's end commits with the job's context, where its listeners may have put what later steps need. */
    void storeEnd(StepExecution step) {
        running.remove(step);
        boolean completed = step.getStatus() == BatchStatus.COMPLETED;
        if (!endsHere(step)) {
            return;
        }
        step.setExitStatus(RunEnd.storable(step.getExitStatus(), encoding));
        try {
            writes.writeWithJobContext(step, () -> {
                plain.update(step);
                if (completed) {
                    plain.updateExecutionContext(step);
                } else if (step.getStatus() == BatchStatus.FAILED) {
                    storeFailedContext(step);
                }
            });
        } catch (RuntimeException e) {
            step.setStatus(BatchStatus.UNKNOWN);
            step.setExitStatus(step.getExitStatus().and(ExitStatus.UNKNOWN));
            step.addFailureException(e);
            return;
        } finally {
            jobContext.release(step);
        }
        if (completed) {
            run.noteProgress();
        }
    }

    /** The context in memory may be ahead of what has committed. The flow sees it, but no restart resumes from it. */
    private void storeFailedContext(StepExecution step) {
        Optional.ofNullable(batch.contexts().writeIfReadable(step.getExecutionContext()))
                .ifPresent(context -> table.setFailedContext(run.token(), step.getId(), context));
        if (step instanceof FencedStepExecution fenced && fenced.hasReadAllItems()) {
            StepExecution committed = requireNonNull(plain.getStepExecution(step.getId()));
            committed.getExecutionContext().remove(StepProgress.FINISHED);
            plain.updateExecutionContext(committed);
        }
    }
}
