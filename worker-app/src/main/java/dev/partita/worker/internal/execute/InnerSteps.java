package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.ContextCodec;
import dev.partita.internal.fence.Custodian;
import dev.partita.internal.fence.GuardedStepExecution;
import dev.partita.internal.fence.Replay;
import dev.partita.internal.ledger.Counts;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * The steps of a worker step that is a {@code FlowStep}. Each attempt walks the flow from its start: a step that has
 * ended answers with its stored exit code, and the first that has not resumes at its checkpoint.
 */
final class InnerSteps {

    private final Attempt attempt;
    private final PartitionExecution outer;
    private final Checkpoints checkpoints;
    private final ContextCodec contexts;
    private final Map<String, Object> managersJobContext;
    private final Map<String, Integer> arrivals = new HashMap<>();
    private Journal journal;
    private String visit = "";
    private @Nullable PartitionExecution running;
    private @Nullable PartitionExecution failed;
    private Counts countedForVisit = Counts.NONE;

    InnerSteps(Attempt attempt, PartitionExecution outer, Checkpoints checkpoints, ContextCodec contexts) {
        this.attempt = attempt;
        this.outer = outer;
        this.checkpoints = checkpoints;
        this.contexts = contexts;
        this.managersJobContext = Map.copyOf(jobContext().toMap());
        this.journal = Journal.in(outer.getExecutionContext());
        Journal.removeFrom(outer.getExecutionContext());
        if (journal.jobContext() != null) {
            contexts.read(journal.jobContext()).toMap().forEach(jobContext()::put);
        }
    }

    /** Tells whether no attempt has left anything to resume from. */
    boolean isAtStart() {
        return journal.visits().isEmpty();
    }

    boolean isInStep() {
        return running != null;
    }

    /** Returns the exception of the last step that failed, unless the flow has gone on from it. */
    @Nullable
    Throwable failure() {
        return failed == null ? null : failed.firstFailure();
    }

    /** Returns what earlier attempts made of the step that the flow has come to. */
    @Nullable
    StepExecution arriveAt(String name) {
        visit = name + "#" + arrivals.merge(name, 1, Integer::sum);
        Journal.Visit earlier = journal.visits().get(visit);
        if (earlier == null) {
            return null;
        }
        JobExecution job = outer.getJobExecution();
        // Under the present job execution's id, Spring Batch would take it for a loop and start the step afresh.
        StepExecution stored = new GuardedStepExecution(
                outer.getId(),
                name,
                new JobExecution(-1, job.getJobInstance(), job.getJobParameters()),
                outer.custodian());
        stored.setStatus(earlier.status());
        stored.setExitStatus(new ExitStatus(earlier.exitCode()));
        stored.setExecutionContext(contexts.read(earlier.context()));
        earlier.counts().applyTo(stored);
        if (earlier.status() == BatchStatus.STARTED || earlier.launch() != launch()) {
            return stored;
        }
        // After a takeover or a retry, the flow must see what it saw then, and start no step that may start if
        // complete.
        if (earlier.status() == BatchStatus.ABANDONED) {
            stored.setStatus(BatchStatus.FAILED);
        }
        job.addStepExecution(stored);
        return new GuardedReplay(stored, outer.custodian());
    }

    StepExecution start(String name, ExecutionContext context) {
        Journal.Visit earlier = journal.visits().get(visit);
        countedForVisit = earlier == null || earlier.status() == BatchStatus.COMPLETED ? Counts.NONE : earlier.counts();
        PartitionExecution step = outer.inner(name);
        step.setExecutionContext(context);
        countedForVisit.applyTo(step);
        outer.getJobExecution().addStepExecution(step);
        attempt.runsAs(step);
        running = step;
        return step;
    }

    void update(StepExecution step, boolean inChunk) {
        if (inChunk && Objects.equals(step, running)) {
            Journal next = journalWith(visitOf(step, BatchStatus.STARTED));
            Counts counts = Counts.of(step);
            checkpoints.storeWithChunk(
                    totalsWith(counts), next.addedTo(outer.getExecutionContext()), () -> advance(next, counts));
        } else if (Objects.equals(step, failed) && step.getStatus() == BatchStatus.ABANDONED) {
            goOnFrom(step);
        }
    }

    /** Stores the end of a step, once its listeners have run and its streams have closed. */
    void concludeStep() {
        PartitionExecution step = running;
        if (step == null || !step.getExecutionContext().containsKey("batch.executed")) {
            return;
        }
        running = null;
        outer.setRollbackCount(outer.getRollbackCount() + step.getRollbackCount());
        Throwable cause = step.firstFailure();
        if (step.wasCutOff() || checkpoints.inDoubt()) {
            // It is no failure of the step, so the flow must not follow a transition for one.
            outer.upgradeStatus(BatchStatus.UNKNOWN);
            throw new IllegalStateException("The outcome of step '%s' is unknown".formatted(step.getStepName()), cause);
        }
        if (cause != null && step.getStatus() == BatchStatus.COMPLETED) {
            step.setStatus(BatchStatus.FAILED);
            step.setExitStatus(ExitStatus.FAILED);
        }
        if (step.getStatus() == BatchStatus.COMPLETED) {
            store(visitOf(step, BatchStatus.COMPLETED));
        } else {
            failed = step;
        }
    }

    /** The flow has a transition for the failure, so no later attempt may take the step up again. */
    private void goOnFrom(StepExecution step) {
        failed = null;
        store(new Journal.Visit(
                launch(),
                BatchStatus.ABANDONED,
                step.getExitStatus().getExitCode(),
                countedForVisit,
                contexts.write(step.getExecutionContext())));
    }

    private void store(Journal.Visit ended) {
        Journal next = journalWith(ended);
        checkpoints.store(totalsWith(ended.counts()), next.addedTo(outer.getExecutionContext()));
        advance(next, ended.counts());
    }

    private Journal journalWith(Journal.Visit latest) {
        boolean untouched = jobContext().toMap().equals(managersJobContext);
        return journal.with(visit, latest, untouched ? null : contexts.write(jobContext()));
    }

    private void advance(Journal stored, Counts ofVisit) {
        journal = stored;
        totalsWith(ofVisit).applyTo(outer);
        countedForVisit = ofVisit;
    }

    /** A partition's counts are the sums over its steps. */
    private Counts totalsWith(Counts ofVisit) {
        return Counts.of(outer).plus(ofVisit.minus(countedForVisit));
    }

    private Journal.Visit visitOf(StepExecution step, BatchStatus status) {
        return new Journal.Visit(
                launch(),
                status,
                step.getExitStatus().getExitCode(),
                Counts.of(step),
                contexts.write(step.getExecutionContext()));
    }

    private ExecutionContext jobContext() {
        return outer.getJobExecution().getExecutionContext();
    }

    private long launch() {
        return attempt.claim().terms().launch();
    }

    /** The flow stores a failed step again when it goes on from it, and that must not reach the partition's row. */
    private static final class GuardedReplay extends Replay implements Custodian.Ward {
        private final transient Custodian custodian;

        GuardedReplay(StepExecution stored, Custodian custodian) {
            super(stored);
            this.custodian = custodian;
        }

        @Override
        public Custodian custodian() {
            return custodian;
        }
    }
}
