package dev.partita.manager.internal.launch;

import dev.partita.internal.fence.BatchRepository;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.Run;
import dev.partita.manager.internal.own.Errands;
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

/** Lets a runner of a process that replaces another take up the run that the other launched. */
public final class Reattachment {

    private static final Logger log = LoggerFactory.getLogger(Reattachment.class);

    private final Ledger ledger;
    private final BatchRepository batch;
    private final Errands errands;
    private final Follower follower;

    Reattachment(Ledger ledger, BatchRepository batch, Errands errands, Follower follower) {
        this.ledger = ledger;
        this.batch = batch;
        this.errands = errands;
        this.follower = follower;
    }

    /**
     * Returns a job execution of the run that a launch would collide with.
     *
     * @param parameters null if the job's incrementer is to choose them
     */
    Optional<JobExecution> attach(Job job, @Nullable JobParameters parameters, Executor executor) {
        JobInstance instance = parameters == null
                ? batch.plain().getLastJobInstance(job.getName())
                : batch.plain().getJobInstance(job.getName(), parameters);
        Run run = instance == null || errands.include(instance.getId())
                ? null
                : ledger.runs().find(instance.getId()).orElse(null);
        if (run == null) {
            return Optional.empty();
        }
        if (run.endedAt() == null) {
            log.info("Run {} of job '{}' is going already. This process attaches to it.", run.id(), run.job());
            errands.add(run.id());
            return Optional.of(follower.followOn(executor, run));
        }
        if (run.status() == BatchStatus.COMPLETED && parameters != null) {
            log.warn(
                    "Run {} of job '{}' has these parameters, and completed at {}. Nothing is run again.",
                    run.id(),
                    run.job(),
                    run.endedAt());
            return Optional.of(follower.outcomeOf(run));
        }
        return Optional.empty();
    }
}
