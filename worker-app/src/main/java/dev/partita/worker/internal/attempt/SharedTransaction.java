package dev.partita.worker.internal.attempt;

import dev.partita.ContextPropagator;
import dev.partita.internal.ledger.fence.AttemptFence.Write;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.writes.KnownDataSources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/**
 * One transaction for several short subtasks, which run in turn on one thread. Each step's own transaction joins it. Their
 * checkpoints are held back, and pass the fence together just before the commit.
 */
public final class SharedTransaction {

    private static final Logger log = LoggerFactory.getLogger(SharedTransaction.class);

    /** No subtask joins after this time, because the earlier ones hold their locks until the commit. */
    private static final Duration MAX_AGE = Duration.ofMillis(100);

    private final WorkerStepOwner.Services services;
    private final PlatformTransactionManager manager;
    private final int capacity;
    private final long createdAt = System.nanoTime();
    private final List<Write> checkpoints = new ArrayList<>();
    private final Map<Attempt, Ending> endings = new LinkedHashMap<>();
    private @Nullable TransactionStatus transaction;
    private boolean failed;

    SharedTransaction(WorkerStepOwner.Services services, int capacity) {
        this.services = services;
        this.manager = services.batch().transactionManager();
        this.capacity = capacity;
    }

    /** Call it inside the run's context, which the DataSource may read. */
    void beginIfFirst() {
        if (transaction == null) {
            DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
            definition.setName(KnownDataSources.OWN_TRANSACTION);
            transaction = manager.getTransaction(definition);
        }
    }

    void holdBack(Write checkpoint) {
        checkpoints.add(checkpoint);
    }

    /** An output file would be published before the commit. */
    void refuseOutputFile() {
        failed = true;
        throw new IllegalStateException("A subtask with an output file runs again, in a transaction of its own");
    }

    public void add(Attempt attempt, Ending ending) {
        endings.put(attempt, ending);
        failed |= ending.outcome() != Outcome.COMPLETED || transaction == null || transaction.isRollbackOnly();
    }

    public boolean hasRoom() {
        return !failed && endings.size() < capacity && System.nanoTime() - createdAt < MAX_AGE.toNanos();
    }

    /**
     * Commits if every subtask has completed, and returns their endings. Returns none if it has rolled back.
     *
     * @param claim gives the run's context, which an ORM needs because it writes at the commit
     */
    public Map<Attempt, Ending> end(Claim claim) {
        if (transaction == null) {
            return Map.of();
        }
        try (ContextPropagator.Scope ignored = services.jobs().openContext(claim)) {
            if (failed || !passesFence()) {
                rollBack(transaction);
                return Map.of();
            }
            manager.commit(transaction);
        } catch (RuntimeException | Error e) {
            log.warn(
                    "The commit of {} subtasks failed: {}",
                    endings.size(),
                    Failure.of(e).summary());
            if (!transaction.isCompleted()) {
                rollBack(transaction);
            }
            // It may have committed. Only new attempts, which start from what is stored, can find out.
            endings.replaceAll((attempt, ending) -> attempt.returned());
        }
        return endings;
    }

    private boolean passesFence() {
        try {
            return services.fence().storeAllInChunk(checkpoints);
        } catch (RuntimeException e) {
            log.debug("The checkpoints of {} subtasks could not be stored", endings.size(), e);
            return false;
        }
    }

    private void rollBack(TransactionStatus open) {
        try {
            manager.rollback(open);
        } catch (RuntimeException e) {
            log.debug("The transaction is broken already", e);
        }
    }
}
