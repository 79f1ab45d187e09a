package dev.partita.manager.internal.run;

import dev.partita.ContextPropagator;
import dev.partita.internal.background.Signal;
import dev.partita.internal.context.RunContexts;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.sql.LedgerOutageException;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.Run;
import dev.partita.internal.node.Heartbeat;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.TransactionWatch;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionTemplate;

/** This manager's hold on a run: its ownership, the orders that operators have given, and whether it has let go. */
public final class OwnedRun {

    /** Brings to rest whatever partitions a run still has in flight. */
    public interface Settler {
        void settle(OwnedRun run);
    }

    record Services(
            Ledger ledger,
            BatchRepository batch,
            TransactionTemplate transaction,
            TransactionWatch watch,
            Heartbeat heartbeat,
            JobCatalog catalog,
            RunContexts contexts,
            Settler settler,
            Consumer<OwnedRun> release) {}

    private final OwnershipToken token;
    private final Services services;
    private final RunStore store;
    private final long acquiredAt = System.nanoTime();

    private final Set<Signal> watchers = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Run stored;
    private volatile boolean handingOver;
    private volatile boolean gone;
    private volatile boolean progressed;

    OwnedRun(OwnershipToken token, JobExecution created, Services services) {
        this.token = token;
        this.services = services;
        this.store = new RunStore(this, created, services);
    }

    public OwnershipToken token() {
        return token;
    }

    public JobExecution execution() {
        return store.execution();
    }

    public boolean wasAdopted() {
        return token.launch() != execution().getId();
    }

    public boolean hasEnded() {
        return store.hasEnded();
    }

    public Duration heldFor() {
        return Duration.ofNanos(System.nanoTime() - acquiredAt);
    }

    /** Takes in the run's row, with whatever operators have asked of it. */
    void observe(Run row) {
        if (row.token().epoch() > token.epoch()) {
            letGo();
        } else if (row.token().equals(token) && !row.equals(stored)) {
            stored = row;
            watchers.forEach(Signal::raise);
        }
        if (wantsStop()) {
            stopTasklets();
        }
    }

    public boolean stopRequested() {
        Run row = stored;
        return row != null && row.status() == BatchStatus.STOPPING;
    }

    /** Returns the row as last observed. */
    public Optional<Run> orders() {
        return Optional.ofNullable(stored);
    }

    /** Returns the signals that are raised when the orders or the ownership change. */
    public Set<Signal> watchers() {
        return watchers;
    }

    public void requireHeld() {
        if (hasLetGo()) {
            throw new RunHandedOverException(token.run());
        }
    }

    /** Lets go, because a guarded statement has found the ownership ended. */
    public RunHandedOverException ownershipLost() {
        letGo();
        return new RunHandedOverException(token.run());
    }

    /** Notes that the run is not one that kills every manager that adopts it. */
    public void noteProgress() {
        try {
            if (!progressed && wasAdopted()) {
                services.ledger().runs().resetAdoptions(List.of(token.run()));
            }
            progressed = true;
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(OwnedRun.class).debug("Progress will be noted the next time", e);
        }
    }

    void beginHandover() {
        handingOver = true;
        watchers.forEach(Signal::raise);
        stopTasklets();
    }

    void letGo() {
        gone = true;
        watchers.forEach(Signal::raise);
        services.release().accept(this);
    }

    public boolean wantsStop() {
        return stopRequested() || hasLetGo();
    }

    boolean hasLetGo() {
        return handingOver || gone;
    }

    /** Tells whether nothing more may be stored. During a handover, what completes still is. */
    boolean isGone() {
        return gone;
    }

    void endIfOpen() {
        store.endIfOpen();
    }

    ContextPropagator.Scope enterContext() {
        return store.contexts().enter();
    }

    /** Ends a run whose job could not be executed at all. */
    public void failToStart(RuntimeException cause) {
        try {
            if (!wasCutOffBy(cause)) {
                execution().setStatus(stopRequested() ? BatchStatus.STOPPED : BatchStatus.FAILED);
                execution().setExitStatus(new ExitStatus(execution().getStatus().name()).addExitDescription(cause));
                execution().addFailureException(cause);
                endIfOpen();
            }
        } finally {
            letGo();
        }
    }

    /** Tells an outage of the repository's database, which is ridden out, from one of the step's own resources. */
    boolean wasCutOffBy(Throwable failure) {
        Heartbeat heartbeat = services.heartbeat();
        return LedgerOutageException.caused(failure)
                || (Failure.isOutage(failure) && (!heartbeat.holdsLease() || heartbeat.failedSince(acquiredAt)));
    }

    private void stopTasklets() {
        for (StepExecution step : execution().getStepExecutions()) {
            if (step instanceof FencedStepExecution fenced) {
                fenced.stopTasklet();
            }
        }
    }
}
