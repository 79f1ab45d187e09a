package dev.partita.internal.springbatch.step;

import dev.partita.ContextPropagator;
import dev.partita.PartitionAttempt;
import dev.partita.StepRules;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.reader.StepReader;
import dev.partita.internal.writes.WriteGuard;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.SpringBatchVersion;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.launch.NoSuchJobException;
import org.springframework.batch.core.observability.BatchMetrics;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.support.AbstractFileItemWriter;
import org.springframework.batch.infrastructure.item.support.CompositeItemStream;
import org.springframework.batch.infrastructure.item.xml.StaxEventItemWriter;
import org.springframework.batch.infrastructure.repeat.RepeatException;

/**
 * One execution of a step, from its start to its stored end: {@code beforeStep}, the work, {@code afterStep}, and closing
 * the streams. Unlike in Spring Batch, a failure in any of these fails the step, and its end is stored only after all.
 */
final class StepRun {

    /** Applications set the level of these lines by this name. */
    private static final Logger log = LoggerFactory.getLogger(AbstractStep.class);

    private final StepParts parts;
    private final FencedStepExecution execution;
    private final StepOwner owner;
    private final StepObserver observer;
    private final StepRules rules;
    private final StepTransactions transactions;
    private final StepProgress progress;
    private final StepObservations observations;
    private final SingletonComponents.Lease singletons;

    private ExitStatus exit = ExitStatus.EXECUTING;
    private boolean processorsGuarded;
    private boolean killed;

    StepRun(StepServices services, StepParts parts, FencedStepExecution execution, StepObserver observer) {

        this.parts = parts;
        this.execution = execution;
        this.owner = execution.owner();
        this.observer = observer;
        String name = parts.step().getName();
        StepRules declared = services.rulesOf(name);
        this.rules = owner.isAtLeastOnce() ? declared.atLeastOnce() : declared;
        this.transactions = new StepTransactions(
                services,
                execution,
                rules,
                new WriteGuard.Owner("Step '" + name + "'", "partita.steps." + name),
                parts.database(),
                parts.dataSources());
        this.progress = new StepProgress(execution, transactions, observer);
        this.observations = new StepObservations(
                parts.step() instanceof AbstractStep standard && !(execution instanceof PartitionAttempt)
                        ? JobStructure.observationRegistryOf(standard)
                        : null,
                execution);
        this.singletons = services.singletons().leaseFor(execution, name, services.warnings());
    }

    void run() {
        execution.runsWith(progress, parts.kind() == StepParts.Kind.STOCK || runsInOneTransaction());
        execution.getExecutionContext().put(ContextKeys.VERSION, SpringBatchVersion.getVersion());
        execution.setStartTime(LocalDateTime.now(ZoneId.systemDefault()));
        execution.setStatus(BatchStatus.STARTED);
        owner.stepStarts(execution);
        try (ContextPropagator.Scope context = owner.enterContext();
                singletons) {
            JobSynchronizationManager.register(execution.getJobExecution());
            StepSynchronizationManager.register(execution);
            try {
                if (parts.step() instanceof AbstractStep standard) {
                    runStandard(standard);
                } else {
                    runForeign();
                }
                attempt(transactions::close);
            } finally {
                // A step with a life cycle of its own has destroyed its scoped beans by now.
                attempt(
                        parts.step() instanceof AbstractStep && !killed
                                ? StepSynchronizationManager::release
                                : StepSynchronizationManager::close);
                JobSynchronizationManager.close();
            }
            storeEnd();
        }
    }

    private void runStandard(AbstractStep step) {
        log.info("Executing step: [{}]", execution.getStepName());
        StepListeners listeners = new StepListeners(this, step);
        StepWork work = parts.work().apply(this);
        Observation observation = observations.startStep(step);
        try (Observation.Scope ignored = observation.openScope()) {
            // A component that another execution is using must not be called, or closed, by this one.
            boolean hasComponents = attempt(() -> singletons.takeOutsideScopes(parts.components()));
            if (hasComponents) {
                attempt(() -> {
                    progress.files().resume();
                    listeners.beforeStep();
                    singletons.takeAll(parts.components());
                    work.open();
                    work.run();
                    exit = ExitStatus.COMPLETED.and(execution.getExitStatus());
                    if (execution.isTerminateOnly()) {
                        throw new JobInterruptedException("JobExecution interrupted.");
                    }
                    execution.upgradeStatus(BatchStatus.COMPLETED);
                });
            }
            end();
            if (hasComponents) {
                attempt(() -> {
                    owner.workEnds(execution, progress.wasRolledBack());
                    observer.reached(execution, StepObserver.Point.BEFORE_END);
                });
                if (!killed) {
                    attempt(() -> exit = listeners.afterStep(exit));
                }
                execution.setExitStatus(exit);
                if (killed) {
                    attempt(this::releaseStreams);
                } else if (!singletons.isWaiting()) {
                    attempt(work::close);
                }
            }
        } finally {
            observations.stopStep(observation);
        }
    }

    /** A Step that is no AbstractStep sets its own status, and calls its own listeners. */
    private void runForeign() {
        attempt(parts.work().apply(this)::run);
        if (execution.getEndTime() == null) {
            execution.setEndTime(LocalDateTime.now(ZoneId.systemDefault()));
        }
        execution.getFailureExceptions().forEach(owner::isInfrastructureFailure);
    }

    /** Frees the connections and files that would go with a killed process. Any other writer might flush as it closes. */
    private void releaseStreams() {
        List<Object> streams =
                parts.components().stream().filter(ItemStream.class::isInstance).toList();
        List<ItemStream> holders =
                Parts.of(streams, part -> part instanceof ItemStream || part instanceof ItemWriter<?>).stream()
                        .filter(part -> part instanceof ItemStream
                                && (part instanceof ItemReader<?>
                                        || part instanceof AbstractFileItemWriter<?>
                                        || part instanceof MultiResourceItemWriter<?>
                                        || part instanceof StaxEventItemWriter<?>))
                        .map(ItemStream.class::cast)
                        .toList();
        progress.files().close(new CompositeItemStream(holders)::close);
    }

    private void end() {
        LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
        execution.setEndTime(now);
        exit = exit.and(execution.getExitStatus());
        execution.setExitStatus(exit);
        if (log.isInfoEnabled()) {
            Duration took = BatchMetrics.calculateDuration(execution.getStartTime(), now);
            log.info("Step: [{}] executed in {}", execution.getStepName(), BatchMetrics.formatDuration(took));
        }
    }

    private void storeEnd() {
        try {
            observer.reached(execution, StepObserver.Point.AFTER_END);
            if (execution.getStatus() == BatchStatus.COMPLETED) {
                StepReader.deleteKeys(execution.getExecutionContext(), () -> owner.itemKeysOf(execution));
                StepReader.forget(execution.getExecutionContext());
                StepProgress.MARKS_WHILE_RUNNING.forEach(execution.getExecutionContext()::remove);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
        owner.stepEnds(execution);
    }

    private interface Part {
        void run() throws Exception;
    }

    /** Tells whether the part has succeeded. If not, the step has failed or stopped. */
    private boolean attempt(Part part) {
        try {
            part.run();
            return true;
        } catch (Throwable e) {
            fail(e instanceof RepeatException && e.getCause() != null ? e.getCause() : e);
            return false;
        }
    }

    private void fail(Throwable thrown) {
        killed |= NodeKilledException.caused(thrown);
        Throwable failure = transactions.explain(thrown);
        boolean stopped =
                failure instanceof JobInterruptedException || failure.getCause() instanceof JobInterruptedException;
        boolean afterEnd = execution.getEndTime() != null;
        ExitStatus ofFailure = stopped
                ? ExitStatus.STOPPED.addExitDescription(JobInterruptedException.class.getName())
                : failure instanceof NoSuchJobException || failure.getCause() instanceof NoSuchJobException
                        ? new ExitStatus("NO_SUCH_JOB", failure.getClass().getName())
                        : ExitStatus.FAILED.addExitDescription(failure);
        boolean wasCompleted = execution.getStatus() == BatchStatus.COMPLETED;
        execution.upgradeStatus(stopped ? BatchStatus.STOPPED : BatchStatus.FAILED);
        // An exit code of the application's outranks FAILED, and was chosen when the step seemed to have succeeded.
        exit = afterEnd && wasCompleted ? ofFailure : exit.and(ofFailure);
        if (afterEnd) {
            execution.setExitStatus(exit);
        }
        execution.addFailureException(failure);
        String job = execution.getJobExecution().getJobInstance().getJobName();
        if (stopped) {
            log.info(
                    "Encountered interruption executing step {} in job {} : {}",
                    rules.step(),
                    job,
                    failure.getMessage());
        } else if (!killed) {
            log.error("Encountered an error executing step {} in job {}", rules.step(), job, failure);
        }
        owner.isInfrastructureFailure(failure);
    }

    /** Call it before items are processed. A scoped processor must not be created earlier. */
    void beforeProcessing() {
        if (!processorsGuarded) {
            processorsGuarded = true;
            AsyncProcessors.guardThoseIn(parts.components());
        }
    }

    /** Tells whether it is a step of an unknown kind that must be fenced, which only one transaction around all can do. */
    boolean runsInOneTransaction() {
        return parts.kind() == StepParts.Kind.CUSTOM && !rules.isAtLeastOnce();
    }

    StepParts parts() {
        return parts;
    }

    FencedStepExecution execution() {
        return execution;
    }

    StepRules rules() {
        return rules;
    }

    StepTransactions transactions() {
        return transactions;
    }

    StepProgress progress() {
        return progress;
    }

    StepObservations observations() {
        return observations;
    }
}
