package dev.partita.manager.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Fault;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.StepTable;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;

/** Waits for the end of a run, whichever manager executes it. */
public record RunWaiter(RunTable runs, StepTable steps, BatchRepository batch, OwnedRuns owned) {

    private static final Logger log = LoggerFactory.getLogger(RunWaiter.class);

    private static final Duration INTERVAL = Duration.ofMillis(200);

    /**
     * Waits on the JobOperator's executor, so the caller is blocked only if executing the job would have blocked it.
     */
    JobExecution outcomeOf(Run run, Executor executor) {
        if (run.endedAt() != null) {
            return outcomeOfEnded(run);
        }
        JobExecution running = batch.jobExecution(run.jobExecutionId());
        AtomicReference<JobExecution> latest = new AtomicReference<>(running);
        executor.execute(() -> latest.set(follow(running, () -> true)));
        return requireNonNull(latest.get());
    }

    /**
     * Returns the run's last job execution, or a STARTED one if this manager shuts down, the thread is interrupted or the
     * outcome is no longer wanted.
     */
    JobExecution follow(JobExecution known, BooleanSupplier isWanted) {
        long id = known.getJobInstance().getId();
        Signal never = new Signal();
        do {
            try {
                Run run = runs.find(id).orElseThrow(() -> Refusal.notFound("Run %d has been purged".formatted(id)));
                if (run.endedAt() != null) {
                    return outcomeOfEnded(run);
                }
            } catch (RuntimeException e) {
                if (owned.isOpen() && !Fault.isTemporary(e)) {
                    throw e;
                }
                log.debug("The wait for run {} goes on without the database", id, e);
            }
        } while (owned.isOpen()
                && isWanted.getAsBoolean()
                && !never.await(INTERVAL)
                && !Thread.currentThread().isInterrupted());

        log.info("Run {} has not ended, and goes on without the caller that waited for it", id);
        JobExecution running = new JobExecution(known.getId(), known.getJobInstance(), known.getJobParameters());
        running.setStatus(BatchStatus.STARTED);
        running.setExitStatus(ExitStatus.EXECUTING);
        return running;
    }

    /** Returns the run's last job execution with the steps that ran on managers, as a JobOperator would return it. */
    private JobExecution outcomeOfEnded(Run run) {
        JobExecution last = batch.jobExecution(run.jobExecutionId());
        for (long step : steps.sinceLaunch(run.token())) {
            last.addStepExecution(requireNonNull(batch.plain().getStepExecution(step)));
        }
        if (run.error() != null) {
            last.addFailureException(new JobExecutionException(run.error()));
        }
        return last;
    }
}
