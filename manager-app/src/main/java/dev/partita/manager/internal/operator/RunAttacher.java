package dev.partita.manager.internal.operator;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.launch.RunIdentity;
import dev.partita.manager.internal.run.StartupLaunches;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;

/**
 * Lets the start-up runner of a restarted process wait for the run that its predecessor launched, instead of launching
 * it again.
 */
public final class RunAttacher {

    private static final Logger log = LoggerFactory.getLogger(RunAttacher.class);

    private final Ledger ledger;
    private final BatchRepository batch;
    private final StartupLaunches startup;
    private final RunWaiter waiter;
    private final RunIdentity identity;

    RunAttacher(Ledger ledger, BatchRepository batch, StartupLaunches startup, RunWaiter waiter, RunIdentity identity) {
        this.identity = identity;
        this.ledger = ledger;
        this.batch = batch;
        this.startup = startup;
        this.waiter = waiter;
    }

    /**
     * If a launch would collide with an active or completed run, attaches to that run and returns its job execution.
     *
     * @param parameters null if the job's incrementer is to choose them
     */
    Optional<JobExecution> attach(Job job, @Nullable JobParameters parameters, Executor executor) {
        JobInstance instance = parameters == null
                ? batch.plain().getLastJobInstance(job.getName())
                : identity.find(job.getName(), parameters).orElse(null);
        Run run = instance == null || startup.include(instance.getId())
                ? null
                : ledger.runs().find(instance.getId()).orElse(null);
        if (run == null) {
            return Optional.empty();
        }
        if (run.endedAt() == null) {
            log.info("Run {} of job '{}' is going already. This process attaches to it.", run.id(), run.job());
            startup.add(run.id());
            return Optional.of(waiter.followOn(executor, run));
        }
        if (run.status() == BatchStatus.COMPLETED && parameters != null) {
            log.warn(
                    "Run {} of job '{}' has these parameters or their key, and completed at {}. Nothing is run again.",
                    run.id(),
                    run.job(),
                    run.endedAt());
            return Optional.of(waiter.outcomeOf(run));
        }
        return Optional.empty();
    }
}
