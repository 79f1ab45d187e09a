package dev.partita.worker.internal.execute;

import static java.util.Objects.requireNonNullElse;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.StepOwner;
import dev.partita.internal.springbatch.step.StepRunner;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.PartitionExecution;
import dev.partita.worker.internal.checkpoint.AttemptJournalStore;
import dev.partita.worker.internal.checkpoint.WorkerStepOwner;
import dev.partita.worker.internal.files.OutputFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.step.Step;

/** Runs the user's step for an attempt, and decides what its outcome means for the partition. */
public final class AttemptRunner {

    private final WorkerStepOwner.Services services;
    private final OutputFiles.Services fileServices;
    private final AttemptTable attempts;
    private final WorkerSteps steps;
    private final StepRunner runner;
    private final JobScopes jobs;
    private final String workerName;
    private final List<AttemptObserver> observers;

    AttemptRunner(
            WorkerStepOwner.Services services,
            OutputFiles.Services fileServices,
            AttemptTable attempts,
            WorkerSteps steps,
            StepRunner runner,
            JobScopes jobs,
            AttemptTable.Claimant claimant,
            List<AttemptObserver> observers) {
        this.services = services;
        this.fileServices = fileServices;
        this.attempts = attempts;
        this.steps = steps;
        this.runner = runner;
        this.jobs = jobs;
        this.workerName = claimant.name();
        this.observers = observers;
    }

    /** Returns a transaction for this attempt and the next ones of its plan, if its step has asked for that. */
    @Nullable
    SharedTransaction transactionToShare(Attempt first) {
        int capacity = steps.subtasksPerTransaction(first.claim().step());
        return capacity > 1 && first.mayShareTransaction()
                ? new SharedTransaction(services.batch().transactionManager(), services.fence(), capacity)
                : null;
    }

    SlotThread enterSlotThread() {
        return new SlotThread();
    }

    /**
     * Runs attempts one after another on one thread. Between attempts of the same plan it stays in their job scope, so
     * that job-scoped beans are not created again for each.
     */
    final class SlotThread implements AutoCloseable {

        private JobScopes.@Nullable OpenScope openScope;
        private Function<Attempt, Ending> work = this::runUnobserved;
        private @Nullable SharedTransaction shared;

        private SlotThread() {
            for (AttemptObserver observer : observers) {
                Function<Attempt, Ending> inner = work;
                work = attempt -> observer.observe(attempt, inner);
            }
        }

        /** The observers call the application's code too, such as its tracer. */
        Ending run(Attempt attempt) {
            try {
                return work.apply(attempt);
            } catch (RuntimeException | LinkageError e) {
                return attempt.interruptedBy(Fault.NODE, 0, Failure.of(e));
            }
        }

        /** Runs a subtask in a transaction that goes on afterwards. */
        void runIn(SharedTransaction transaction, Attempt attempt) {
            shared = transaction;
            transaction.add(attempt, run(attempt));
            shared = null;
        }

        /** An ORM writes at the commit, so that needs the run's context too. See {@link SharedTransaction#end}. */
        Map<Attempt, Ending> end(SharedTransaction transaction, Attempt last) {
            try (ContextPropagator.Scope ignored = jobs.openContext(last.claim())) {
                return transaction.end();
            } catch (RuntimeException | Error e) {
                return transaction.giveUp(e);
            }
        }

        private Ending runUnobserved(Attempt attempt) {
            attempt.runsOn(Thread.currentThread());
            OutputFiles files = new OutputFiles(
                    fileServices, attempt.claim().key(), shared == null ? () -> {} : shared::refuseOutputFile);
            try (ContextPropagator.Scope ignored = jobs.openContext(attempt.claim())) {
                if (shared != null) {
                    shared.beginIfFirst();
                    attempt.inTransactionOn(services.transactions().connection());
                }
                WorkerStepOwner owner = new WorkerStepOwner(
                        attempt,
                        jobs.jobOf(attempt.claim()),
                        files,
                        services,
                        () -> jobs.openContext(attempt.claim()),
                        shared == null ? null : shared::holdBack);
                return execute(attempt, owner, files, enter(attempt.claim(), owner));
            } catch (Throwable e) {
                return attempt.interruptedBy(
                        services.heartbeat().getObject().faultOf(e, attempt.claimedAt(), false), 0, Failure.of(e));
            } finally {
                attempt.inTransactionOn(null);
                attempt.runsOn(null);
                Thread.interrupted();
                files.deleteIfPartitionHasCompleted();
            }
        }

        private FencedJobExecution enter(Claim claim, StepOwner owner) {
            JobScopes.OpenScope current = openScope;
            if (current == null || !current.isFor(claim)) {
                leave();
                current = jobs.enter(claim, owner);
                openScope = current;
            }
            return current.executionFor(owner);
        }

        private void leave() {
            JobScopes.OpenScope left = openScope;
            openScope = null;
            try {
                if (left != null) {
                    left.close();
                }
            } catch (RuntimeException | LinkageError e) {
                LoggerFactory.getLogger(AttemptRunner.class).warn("A job-scoped bean could not be destroyed", e);
            }
        }

        @Override
        public void close() {
            leave();
        }
    }

    private Ending execute(Attempt attempt, WorkerStepOwner owner, OutputFiles files, FencedJobExecution job) {
        Claim claim = attempt.claim();
        String round = claim.redos() == 0 ? "" : (claim.undoing() ? "/undo-" : "/redo-") + claim.redos();
        String key = fileServices.ledger().value() + "/" + claim.key().partition() + round;
        PartitionExecution execution = new PartitionExecution(
                claim.settings().workerStep() + ":" + claim.name(), null, claim, job, workerName, key, files);
        owner.resume(execution);
        ExitStatus completion = files.completion();
        if (completion != null) {
            execution.setExitStatus(completion);
            return completed(attempt, execution, owner);
        }
        Step step = steps.prepared(
                claim.step(), execution.getExecutionContext(), attempt.policy().atLeastOnce());
        AttemptJournalStore flow = null;
        if (JobStructure.withoutProxies(step) instanceof FlowStep) {
            flow = owner.beginFlow(execution);
            refuseIfBegunUnderStock(attempt, flow);
        }
        attempt.runsAs(execution);
        if (!attempt.policy().failover().enabled()) {
            owner.ledgerStore().makeClaimDurable();
        }
        try {
            runner.run(step, execution);
        } catch (JobInterruptedException e) {
            execution.setStatus(BatchStatus.STOPPED);
        }
        if (flow != null && execution.getStatus() == BatchStatus.FAILED) {
            Optional.ofNullable(flow.failure()).ifPresent(execution::addFailureException);
        }
        Ending ending = judge(attempt, execution, owner);
        if (flow != null && asksDecidersAgain(attempt, ending, flow)) {
            flow.forgetDecisions();
        }
        return ending;
    }

    /**
     * Tells whether the next attempt should forget the flow's stored decisions. It must keep them after an
     * interruption, and for the retry of a failed step, so that the flow returns to the same step.
     */
    private static boolean asksDecidersAgain(Attempt attempt, Ending ending, AttemptJournalStore flow) {
        return switch (ending.outcome()) {
            case FAILED -> flow.failure() == null || !attempt.hasRetryLeft();
            case STOPPED -> attempt.stopAs() == null;
            default -> false;
        };
    }

    private void refuseIfBegunUnderStock(Attempt attempt, AttemptJournalStore flow) {
        AttemptKey key = attempt.claim().key();
        if (key.number() > 1
                && flow.isEmpty()
                && !attempt.policy().atLeastOnce()
                && attempts.startedUnderStock(key.partition())) {
            throw new IllegalStateException(
                    "This partition's flow began under stock Spring Batch, whose inner steps do not say which partition they belong to. To run the flow again from its start, restart with at-least-once set for the partitioned step.");
        }
    }

    private Ending judge(Attempt attempt, PartitionExecution execution, WorkerStepOwner owner) {
        long rollbacks = execution.getRollbackCount();
        BatchStatus status = execution.getStatus();
        Throwable cause = execution.firstFailure();
        Fault fault = owner.faultOf(execution);
        if (fault != Fault.JOB) {
            Failure failure = cause == null ? Failure.of("The outcome of a commit is unknown") : Failure.of(cause);
            return attempt.interruptedBy(fault, rollbacks, failure);
        }
        if (cause == null && status == BatchStatus.COMPLETED) {
            return completed(attempt, execution, owner);
        }
        if (cause == null && (status == BatchStatus.STOPPED || status == BatchStatus.STOPPING)) {
            return attempt.ending(requireNonNullElse(attempt.stopAs(), Outcome.STOPPED), rollbacks, null, null);
        }
        if (execution.hasReadAllItems()) {
            owner.ledgerStore().clearFinishedMark();
        }
        Failure failure = cause != null
                ? Failure.of(cause)
                : Failure.of("The step ended as %s. %s"
                        .formatted(status, execution.getExitStatus().getExitDescription())
                        .strip());
        return attempt.ending(
                Outcome.FAILED, rollbacks, failure, attempt.hasRetryLeft() ? null : owner.failed(execution));
    }

    /** An undo's end is recorded here and now, so recording the returned ending changes nothing. */
    private Ending completed(Attempt attempt, PartitionExecution execution, WorkerStepOwner owner) {
        Ending.Report report = owner.completed(execution);
        if (attempt.claim().undoing()) {
            attempts.finishUndo(attempt.claim(), Counts.of(execution));
        }
        return attempt.ending(Outcome.COMPLETED, execution.getRollbackCount(), null, report);
    }
}
