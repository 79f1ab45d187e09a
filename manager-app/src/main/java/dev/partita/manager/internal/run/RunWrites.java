package dev.partita.manager.internal.run;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import java.util.function.Supplier;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.util.function.SingletonSupplier;

/** Runs a manager's writes about a run. Each checks, in its transaction, that this manager still owns the run. */
final class RunWrites {

    private final OwnedRun run;
    private final JobExecution execution;
    private final Ledger ledger;
    private final BatchRepository batch;
    private final RepositoryTransactions transactions;

    RunWrites(
            OwnedRun run,
            JobExecution execution,
            Ledger ledger,
            BatchRepository batch,
            RepositoryTransactions transactions) {
        this.run = run;
        this.execution = execution;
        this.ledger = ledger;
        this.batch = batch;
        this.transactions = transactions;
    }

    /** Tells whether this thread has a transaction on the JobRepository's DataSource. */
    boolean inTransaction() {
        return transactions.isActive();
    }

    /** Joins this thread's transaction on the JobRepository's DataSource, if it has one. */
    void write(Runnable writes) {
        if (run.isGone()) {
            throw run.ownershipLost();
        }
        releasingOnInfrastructureFailure(() -> transactions.join(() -> {
            if (!ledger.runFence().holds(run.token())) {
                throw run.ownershipLost();
            }
            writes.run();
            return true;
        }));
    }

    /**
     * Also stores the job's context, except for keys that only other steps are changing. See {@link SharedJobContext}.
     *
     * @param author the step execution, or the thread of a decider, whose changes are to be stored
     */
    void writeWithJobContext(Object author, Runnable writes) {
        write(() -> {
            // Lock the context's row first. Spring Batch's DAOs hold a JVM-wide lock while they wait for a row.
            storeJobContext(author);
            writes.run();
        });
    }

    <T> T read(Supplier<T> query) {
        return releasingOnInfrastructureFailure(() -> transactions.join(query));
    }

    /** See {@link OwnedRun#releaseIfInfrastructureFailure}. */
    <T> T releasingOnInfrastructureFailure(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            run.releaseIfInfrastructureFailure(e);
            throw e;
        }
    }

    private void storeJobContext(Object author) {
        String stored = ledger.journal().lockJobContext(execution.getId());
        JobExecution copy =
                new JobExecution(execution.getId(), execution.getJobInstance(), execution.getJobParameters());
        copy.setExecutionContext(
                execution.getExecutionContext() instanceof SharedJobContext shared
                        ? shared.toStore(
                                author,
                                SingletonSupplier.of(() -> batch.contexts().read(stored)))
                        : execution.getExecutionContext());
        batch.plain().updateExecutionContext(copy);
    }
}
