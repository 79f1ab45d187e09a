package dev.partita.manager.internal.run;

import dev.partita.internal.ledger.fence.RunFence;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.JobContextTracker;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import java.util.function.Supplier;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.util.function.SingletonSupplier;

/**
 * Runs a manager's writes about a run. Each checks, in its transaction, that this manager still owns the run. A failure that is
 * not the job's releases the run.
 */
public record RunWrites(
        RunFence fence, JournalTable journal, BatchRepository batch, RepositoryTransactions transactions) {

    /** Joins this thread's transaction on the JobRepository's DataSource, if it has one. */
    void write(OwnedRun run, Runnable writes) {
        if (run.state() == RunState.RELEASED) {
            throw run.ownershipLost();
        }
        read(run, () -> {
            if (!fence.holds(run.token())) {
                throw run.ownershipLost();
            }
            writes.run();
            return true;
        });
    }

    /**
     * Also stores the job's context, except for keys that only other steps are changing. See {@link JobContextTracker}.
     *
     * @param author the step execution, or the thread of a decider, whose changes are to be stored
     */
    void writeWithJobContext(OwnedRun run, Object author, Runnable writes) {
        write(run, () -> {
            // Lock the context's row first. Spring Batch's DAOs hold a JVM-wide lock while they wait for a row.
            JobExecution job = run.execution();
            String stored = journal.lockJobContext(job.getId());
            JobExecution copy = new JobExecution(job.getId(), job.getJobInstance(), job.getJobParameters());
            copy.setExecutionContext(
                    job.getExecutionContext() instanceof JobContextTracker tracker
                            ? tracker.toStore(
                                    author,
                                    SingletonSupplier.of(() -> batch.contexts().read(stored)))
                            : job.getExecutionContext());
            batch.plain().updateExecutionContext(copy);
            writes.run();
        });
    }

    <T> T read(OwnedRun run, Supplier<T> query) {
        return run.releasingOnInfrastructureFailure(() -> transactions.join(query));
    }
}
