package dev.partita.manager.internal.failover;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.StartupLaunches;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;

/** Passes operators' orders to this manager's runs, and adopts the runs that no manager is executing. */
public final class Adopter {

    private static final Logger log = LoggerFactory.getLogger(Adopter.class);

    /**
     * A run fails after this many adoptions without progress, so that a job that crashes its manager cannot do so for
     * ever.
     */
    private static final int MAX_ADOPTIONS = 10;

    private static final String REASON =
            "Its manager was lost, shut down or cut off. The run goes on in a later job execution.";

    private final Ledger ledger;
    private final BatchRepository batch;
    private final NodeId node;
    private final OwnedRuns owned;
    private final JobCatalog catalog;
    private final StartupLaunches startup;

    Adopter(
            Ledger ledger,
            BatchRepository batch,
            NodeId node,
            OwnedRuns owned,
            JobCatalog catalog,
            StartupLaunches startup) {
        this.ledger = ledger;
        this.batch = batch;
        this.node = node;
        this.owned = owned;
        this.catalog = catalog;
        this.startup = startup;
    }

    /** Tells whether any run is active, on whichever manager. */
    boolean sweep() {
        List<Run> active = owned.refresh();
        for (Run run : active) {
            if (isOrphanToTake(run) && (catalog.find(run.job()).isPresent() || canBeStoppedWithoutItsJob(run))) {
                adopt(run);
            }
        }
        return !active.isEmpty();
    }

    /** Only a manager that has the job can keep the former one from committing in a business database. */
    private boolean canBeStoppedWithoutItsJob(Run run) {
        return run.status() == BatchStatus.STOPPING
                && ledger.openCheckpoints().ofManagerSteps(run.id()).isEmpty();
    }

    private boolean isOrphanToTake(Run run) {
        if (run.owner().equals(node.value())) {
            return !owned.holds(run.token()) && !owned.interruptions().isWaiting(run.token());
        }
        if (!run.ownerUp() && !startup.allowOtherWork() && owned.awaits(run)) {
            // A process that runs one job and exits would otherwise wait for its turn for ever.
            startup.add(run.id());
        }
        return !run.ownerUp() && (startup.allowOtherWork() || startup.include(run.id()));
    }

    private void adopt(Run orphan) {
        boolean counts = !owned.interruptions().include(orphan.token());
        Optional<OwnedRun> adopted;
        try {
            adopted = owned.acquire(() -> ledger.ownership()
                    .adopt(orphan.token(), node, counts)
                    .map(token -> replaceJobExecution(orphan, token)));
        } catch (RuntimeException e) {
            log.warn("Could not adopt run {}: {}", orphan.id(), Failure.of(e).summary());
            return;
        }
        adopted.ifPresent(run -> {
            log.info("Adopted run {} of job '{}'", orphan.id(), orphan.job());
            owned.execute(jobFor(orphan, counts), run);
        });
    }

    /**
     * Marks the old job execution as FAILED, which lets Spring Batch resume it, and creates the next one. The workers
     * are not affected.
     */
    private OwnedRuns.Acquisition replaceJobExecution(Run orphan, OwnershipToken token) {
        ledger.steps().failRunningSteps(orphan.id(), REASON, true);
        ledger.steps().failJobExecution(orphan.jobExecutionId(), REASON);
        JobExecution former = batch.jobExecution(orphan.jobExecutionId());
        JobExecution next = batch.plain()
                .createJobExecution(former.getJobInstance(), former.getJobParameters(), former.getExecutionContext());
        ledger.ownership().continueWith(token, next.getId());
        return new OwnedRuns.Acquisition(token, next);
    }

    private Job jobFor(Run orphan, boolean counts) {
        Optional<Job> job = catalog.find(orphan.job());
        if (job.isEmpty()) {
            // This manager does not have the job, so it has adopted the run only to stop it.
            return execution -> {
                execution.setStatus(BatchStatus.STOPPED);
                execution.setExitStatus(ExitStatus.STOPPED);
            };
        }
        if (counts && orphan.adoptions() >= MAX_ADOPTIONS) {
            return execution -> {
                execution.setStatus(BatchStatus.FAILED);
                execution.setExitStatus(ExitStatus.FAILED.addExitDescription(
                        "The run lost its manager %d times without making progress".formatted(orphan.adoptions() + 1)));
            };
        }
        return job.get();
    }
}
