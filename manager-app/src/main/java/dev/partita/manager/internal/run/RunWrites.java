package dev.partita.manager.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Failure;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.TransactionWatch;
import java.util.function.Supplier;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.SingletonSupplier;

/**
 * Runs a manager's writes about a run. Each checks, in its transaction, that this manager still owns the run.
 *
 * <p>When an outage interrupts a write, it is unknown what was stored. The manager then lets go of the run, and some
 * manager, often the same one, adopts it and continues from what is stored.
 */
final class RunWrites {

    private final OwnedRun run;
    private final JobExecution execution;
    private final Ledger ledger;
    private final BatchRepository batch;
    private final TransactionWatch watch;
    private final TransactionTemplate transaction;

    RunWrites(OwnedRun run, JobExecution execution, Ledger ledger, BatchRepository batch, TransactionWatch watch) {
        this.run = run;
        this.execution = execution;
        this.ledger = ledger;
        this.batch = batch;
        this.watch = watch;
        this.transaction = new TransactionTemplate(batch.transactionManager());
        transaction.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
    }

    /** Tells whether this thread has a transaction on the JobRepository's DataSource. */
    boolean inTransaction() {
        return watch.connection() != null;
    }

    /** Joins this thread's transaction on the JobRepository's DataSource, if it has one. */
    void write(Runnable writes) {
        if (run.isGone()) {
            throw run.ownershipLost();
        }
        Supplier<Boolean> fenced = () -> {
            watch.nameSession();
            if (!ledger.runFence().holds(run.token())) {
                throw run.ownershipLost();
            }
            writes.run();
            return true;
        };
        // The repository's transaction manager would not recognise an ORM's transaction, and would commit it early.
        letGoOnOutage(
                () -> inTransaction() ? fenced.get() : requireNonNull(transaction.execute(status -> fenced.get())));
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

    <T> T letGoOnOutage(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            if (Failure.isOutage(e)) {
                run.letGo();
            }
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
