package dev.partita.internal.springbatch.step;

import dev.partita.PartitionAttempt;
import dev.partita.StepRules;
import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.file.FileOwner;
import dev.partita.internal.springbatch.file.FileWriters;
import dev.partita.internal.writes.WriteGuard;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.SpringBatchVersion;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.launch.NoSuchJobException;
import org.springframework.batch.core.observability.BatchMetrics;
import org.springframework.batch.core.step.AbstractStep;

/** One execution of a step under the {@link StepRunner}: what its parts share, and how it has ended. */
final class StepRun {

    /** Applications set the level of these lines by this name. */
    static final Logger log = LoggerFactory.getLogger(AbstractStep.class);

    private final StepParts parts;
    private final FencedStepExecution execution;
    private final StepOwner owner;

    private final StepRules rules;
    private final StepTransactions transactions;

    private final StepObservations observations;
    private final FileWriters files;
    private final boolean finishedEarlier;

    private ExitStatus exit = ExitStatus.EXECUTING;
    private boolean processorsGuarded;
    private boolean killed;
    private boolean readsItems;
    private volatile boolean inTasklet;

    StepRun(StepServices services, StepParts parts, FencedStepExecution execution, StepObserver observer) {

        this.parts = parts;
        this.execution = execution;
        this.owner = execution.owner();

        String name = parts.step().getName();
        StepRules declared = services.rulesOf(name);
        this.rules = owner.isAtLeastOnce() ? declared.atLeastOnce() : declared;
        this.transactions = new StepTransactions(
                services,
                execution,
                rules,
                new WriteGuard.Owner("Step '" + name + "'", "partita.steps." + name),
                parts.database(),
                parts.dataSources(),
                observer);

        this.observations = new StepObservations(
                parts.step() instanceof AbstractStep standard && !(execution instanceof PartitionAttempt)
                        ? JobStructure.observationRegistryOf(standard)
                        : null,
                execution);
        this.finishedEarlier = execution.getExecutionContext().containsKey(StepMarks.FINISHED);
        this.files = new FileWriters(
                FileOwner.of(execution, execution.visit(), finishedEarlier, owner::fileTable),
                () -> !owner.isStillOwner());
    }

    void start() {
        execution.runsAs(this);
        execution.getExecutionContext().put(ContextKeys.VERSION, SpringBatchVersion.getVersion());
        execution.setStartTime(LocalDateTime.now(ZoneId.systemDefault()));
        execution.setStatus(BatchStatus.STARTED);
        owner.stepStarts(execution);
    }

    void readsItems(boolean readsItems) {
        this.readsItems = readsItems;
        this.inTasklet = !readsItems;
    }

    /** Call it when the work has returned. */
    void complete() throws JobInterruptedException {
        exit = ExitStatus.COMPLETED.and(execution.getExitStatus());
        if (execution.isTerminateOnly()) {
            throw new JobInterruptedException("JobExecution interrupted.");
        }
        execution.upgradeStatus(BatchStatus.COMPLETED);
    }

    void changeExit(UnaryOperator<ExitStatus> change) {
        exit = change.apply(exit);
        execution.setExitStatus(exit);
    }

    void end() {
        LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
        execution.setEndTime(now);
        exit = exit.and(execution.getExitStatus());
        execution.setExitStatus(exit);
        if (log.isInfoEnabled()) {
            Duration took = BatchMetrics.calculateDuration(execution.getStartTime(), now);
            log.info("Step: [{}] executed in {}", execution.getStepName(), BatchMetrics.formatDuration(took));
        }
    }

    void fail(Throwable thrown) {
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
        owner.reportFailure(failure);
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

    StepObservations observations() {
        return observations;
    }

    FileWriters files() {
        return files;
    }

    /** Tells whether an earlier execution has committed the step's last transaction. */
    boolean finishedEarlier() {
        return finishedEarlier;
    }

    boolean readsItems() {
        return readsItems;
    }

    boolean isInTasklet() {
        return inTasklet;
    }

    /** Tells whether a test has simulated the death of the node. */
    boolean wasKilled() {
        return killed;
    }
}
