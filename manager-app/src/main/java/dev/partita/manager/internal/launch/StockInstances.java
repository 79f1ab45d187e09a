package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.run.JobCatalog;
import java.util.Optional;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.transaction.support.TransactionTemplate;

/** Job instances that stock Spring Batch left behind. One becomes a run when it is restarted. */
public final class StockInstances {

    private final Ledger ledger;
    private final BatchRepository batch;
    private final JobCatalog catalog;

    StockInstances(Ledger ledger, BatchRepository batch, JobCatalog catalog) {
        this.ledger = ledger;
        this.batch = batch;
        this.catalog = catalog;
    }

    /** Marks as FAILED what a dead process left running or UNKNOWN. Only an operator can know that it is dead. */
    public void recover(long id) {
        if (ledger.runs().find(id).isPresent()) {
            throw Refusal.conflict("Run %d is Partita's, and recovers by itself".formatted(id));
        }
        JobExecution last = lastExecutionOf(id).orElseThrow(() -> Refusal.notFound("There is no job instance " + id));
        String job = last.getJobInstance().getJobName();
        if (catalog.find(job).isEmpty() || !catalog.mayBePartitioned(job)) {
            throw Refusal.conflict(
                    "Job instance %d is of '%s', which is no partitioned job of this manager".formatted(id, job));
        }
        if (isOver(last)) {
            throw Refusal.conflict("Job instance %d is %s".formatted(id, last.getStatus()));
        }
        recover(last.getJobInstance());
    }

    /** Returns the job execution as recovered, or nothing if Spring Batch's own {@code recover} should deal with it. */
    public Optional<JobExecution> recoverInstanceOf(long jobExecution) {
        return Optional.ofNullable(batch.jobExecutions().getJobExecution(jobExecution))
                .map(JobExecution::getJobInstance)
                .filter(instance -> catalog.mayBePartitioned(instance.getJobName()))
                .flatMap(instance -> lastExecutionOf(instance.getId()))
                .filter(last -> !isOver(last))
                .map(last -> {
                    recover(last.getJobInstance());
                    return batch.jobExecution(jobExecution);
                });
    }

    /** Returns the last job execution without its steps, if the instance exists and has not become a run. */
    public Optional<JobExecution> lastExecutionOf(long id) {
        return Optional.ofNullable(batch.plain().getJobInstance(id))
                .filter(instance -> ledger.runs().find(id).isEmpty())
                .map(batch.jobExecutions()::getLastJobExecution)
                .map(last -> batch.jobExecution(last.getId()));
    }

    /**
     * Prepares the instance for a restart, in that restart's transaction. It refuses while a stock process may still be
     * running it.
     */
    void prepareRestart(JobInstance instance) {
        ledger.stock().inDoubt(instance.getId()).ifPresent(unfinished -> {
            throw Refusal.conflict(("Job instance %d ran without Partita, and %s. Make sure that none of its processes"
                            + " is left, call JobOperator.recover or POST /runs/%d/recover, and restart it.")
                    .formatted(instance.getId(), unfinished, instance.getId()));
        });
        ledger.stock().failUnended(instance.getId(), "It had not started when its job was restarted");
    }

    static boolean isOver(JobExecution last) {
        return last.getStatus() == BatchStatus.COMPLETED || last.getStatus() == BatchStatus.ABANDONED;
    }

    private void recover(JobInstance instance) {
        new TransactionTemplate(batch.transactionManager()).executeWithoutResult(status -> {
            ledger.ownership().lockLaunchesOf(instance.getJobName());
            ledger.stock().failUnended(instance.getId(), "Its process was lost, and an operator recovered it");
        });
    }
}
