package dev.partita.manager.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.Counts;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.springbatch.flow.Journal;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.EarlierVisit;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.JobContextTracker;
import dev.partita.internal.springbatch.step.JournalStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.util.function.SingletonSupplier;

/** Stores a run's {@link Journal} in rows of the ledger, and reads it when the job execution first needs it. */
final class RunJournalStore implements JournalStore {

    private final OwnedRun run;
    private final OwnershipToken token;
    private final FencedJobExecution job;
    private final JobContextTracker jobContext;
    private final BiConsumer<StepExecution, ExecutionContext> onCreate;
    private final RunWrites writes;
    private final StepTable steps;
    private final BatchRepository batch;
    private final Supplier<Journal> journal;

    /** By visit, the last execution if an adoption has ended that. */
    private final Map<String, Long> handedOver = new ConcurrentHashMap<>();

    private final Set<String> arrivedAt = ConcurrentHashMap.newKeySet();

    /** @param onCreate is given each new step execution, and a copy of the context that it starts from */
    RunJournalStore(
            OwnedRun run,
            FencedJobExecution job,
            JobContextTracker jobContext,
            BiConsumer<StepExecution, ExecutionContext> onCreate,
            ManagerStepOwner.Services services) {
        this.run = run;
        this.token = run.token();
        this.job = job;
        this.jobContext = jobContext;
        this.onCreate = onCreate;
        this.writes = services.writes();
        this.steps = services.steps();
        this.batch = services.batch();
        this.journal = SingletonSupplier.of(() -> new Journal(job, run.releasingOnInfrastructureFailure(this::visits)));
    }

    @Override
    public @Nullable EarlierVisit arriveAt(String step) {
        return run.releasingOnInfrastructureFailure(() -> {
                    EarlierVisit earlier = journal.get().arriveAt(step);
                    StepExecution underStock = arrivedAt.add(step) && earlier == null ? lastUnderStock(step) : null;
                    return underStock == null
                            ? Optional.ofNullable(earlier)
                            : Optional.of(new EarlierVisit(underStock, EarlierVisit.Rule.RESTART));
                })
                .orElse(null);
    }

    /** An execution that an adoption ended does not count. */
    @Override
    public long startsOf(String step) {
        return run.releasingOnInfrastructureFailure(() -> steps.history(token.run(), step)).stream()
                .filter(entry -> !entry.handedOver())
                .count();
    }

    @Override
    public FencedStepExecution createStepExecution(String name, ExecutionContext context) {
        run.requireOwned();
        // An enclosing step's changes to the job's context commit with its first inner step.
        jobContext.release(FencedStepExecution.current());
        String visit = journal.get().begin(name);
        JobExecution scratch = new JobExecution(job.getId(), job.getJobInstance(), job.getJobParameters());
        writes.write(run, () -> {
            StepExecution created = batch.createStepExecution(name, scratch, context);
            steps.add(token, created.getId(), visit);
            Long interrupted = handedOver.remove(visit);
            if (interrupted != null) {
                Counts.of(stored(interrupted)).applyTo(created);
                batch.plain().update(created);
            }
        });
        StepExecution created = scratch.getStepExecutions().iterator().next();

        FencedStepExecution step = new FencedStepExecution(created.getId(), name, job, visit);
        step.setVersion(requireNonNull(created.getVersion()));
        step.setCreateTime(created.getCreateTime());
        step.setExecutionContext(created.getExecutionContext());
        Counts.of(created).applyTo(step);
        job.addStepExecution(step);
        onCreate.accept(step, new ExecutionContext(context));
        return step;
    }

    @Override
    public FlowExecutionStatus decide(String name, Supplier<FlowExecutionStatus> decider) {
        run.requireOwned();
        jobContext.release(FencedStepExecution.current());
        try {
            return run.releasingOnInfrastructureFailure(
                    () -> journal.get().decide(name, () -> jobContext.whileDeciding(decider), this::store));
        } finally {
            jobContext.release(Thread.currentThread());
        }
    }

    @Override
    public void markAbandoned(StepExecution step) {
        if (run.state() == RunState.OWNED) {
            writes.write(run, () -> batch.plain().update(step));
        }
    }

    /** See {@link Journal#decisionsToAskAgain}. */
    List<String> decisionsToAskAgain() {
        return journal.get().decisionsToAskAgain();
    }

    private void store(Journal.Decision decision) {
        var answer = new JournalTable.Answer(decision.name(), decision.key(), decision.answer());
        writes.writeWithJobContext(
                run, Thread.currentThread(), () -> writes.journal().add(token, answer));
    }

    private @Nullable StepExecution lastUnderStock(String step) {
        List<StepTable.Entry> history = steps.history(token.run(), step);
        StepTable.Entry last = history.isEmpty() ? null : history.get(history.size() - 1);
        return last != null && last.underStock() ? stored(last.id()) : null;
    }

    /**
     * Returns the visits in order. One that was executed several times has the position of its first execution, and the
     * outcome of its last.
     */
    private List<Journal.Visit> visits() {
        List<JournalTable.Row> latest = new ArrayList<>();
        Map<String, Integer> placeOfKey = new HashMap<>();
        int correctedFrom = 0;
        for (JournalTable.Row row : writes.journal().of(token.run())) {
            if (!(row instanceof JournalTable.Execution execution)) {
                latest.add(row);
                continue;
            }
            int place = placeOfKey.computeIfAbsent(execution.visit(), key -> latest.size());
            if (place == latest.size()) {
                latest.add(execution);
            } else {
                latest.set(place, execution);
            }
            if (execution.beginsCorrection()) {
                correctedFrom = place;
            }
        }
        List<Journal.Visit> visits = new ArrayList<>();
        for (JournalTable.Row row : latest) {
            visits.add(visit(row, visits.size() < correctedFrom));
        }
        return visits;
    }

    /** @param beforeCorrection whether it came before a step that an operator has reopened, and so must not start again */
    private Journal.Visit visit(JournalTable.Row row, boolean beforeCorrection) {
        if (row instanceof JournalTable.Answer answer) {
            return new Journal.Decision(answer.name(), answer.visit(), answer.answer());
        }
        JournalTable.Execution execution = (JournalTable.Execution) row;
        if (execution.reopened()) {
            return new Journal.StepVisit(
                    execution.name(), execution.visit(), Journal.Stage.REOPENED, () -> stored(execution.id()));
        }
        boolean ofThisLaunch = execution.jobExecutionId() >= token.launch();
        if (execution.handedOver() && ofThisLaunch) {
            handedOver.put(execution.visit(), execution.id());
        }
        boolean over = execution.status() == BatchStatus.COMPLETED || execution.status() == BatchStatus.ABANDONED;
        Journal.Stage ended =
                ofThisLaunch || (beforeCorrection && over) ? Journal.Stage.ENDED : Journal.Stage.ENDED_BEFORE_RESTART;
        Journal.Stage stage = execution.handedOver() ? Journal.Stage.INTERRUPTED : ended;
        return new Journal.StepVisit(
                execution.name(),
                execution.visit(),
                stage,
                () -> stage == Journal.Stage.ENDED ? asItEnded(execution.id()) : stored(execution.id()));
    }

    private StepExecution asItEnded(long id) {
        StepExecution execution = stored(id);
        if (execution.getStatus().isUnsuccessful()) {
            steps.failedContext(token, id).map(batch.contexts()::read).ifPresent(execution::setExecutionContext);
        }
        return execution;
    }

    private StepExecution stored(long id) {
        return writes.transactions().join(() -> requireNonNull(batch.plain().getStepExecution(id)));
    }
}
