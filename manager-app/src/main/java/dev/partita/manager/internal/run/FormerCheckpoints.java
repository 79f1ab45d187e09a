package dev.partita.manager.internal.run;

import dev.partita.internal.background.Signal;
import dev.partita.internal.business.LostCheckpoints;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.model.CommittedState;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Closes the checkpoints that a run's former manager has left open in business databases. Until then that manager may
 * still commit, and the ledger may not know what it has committed.
 */
public final class FormerCheckpoints {

    private static final Duration PAUSE = Duration.ofMillis(250);

    private final OpenCheckpointTable table;
    private final LostCheckpoints checkpoints;
    private final JobCatalog catalog;
    private final ContextCodec contexts;

    FormerCheckpoints(Ledger ledger, BatchRepository batch, LostCheckpoints checkpoints, JobCatalog catalog) {
        this.table = ledger.openCheckpoints();
        this.contexts = batch.contexts();
        this.checkpoints = checkpoints;
        this.catalog = catalog;
    }

    /** Waits for as long as it takes, unless this manager lets go of the run. */
    void closeAll(OwnedRun run) {
        String job = run.execution().getJobInstance().getJobName();
        Signal signal = new Signal();
        for (OpenCheckpointTable.Lost lost : table.ofManagerSteps(run.token().run())) {
            while (!checkpoints.tryToClose(
                    lost, () -> catalog.find(job).orElseThrow(), last -> close(run, lost, last))) {
                signal.await(PAUSE);
                if (run.isBeingReplaced() || Thread.currentThread().isInterrupted()) {
                    throw run.ownershipLost();
                }
            }
        }
    }

    private void close(OwnedRun run, OpenCheckpointTable.Lost lost, @Nullable CommittedState last) {
        if (last != null && last.sequence() > lost.copied() && last.jobChanges() != null) {
            ExecutionContext context = run.execution().getExecutionContext();
            contexts.read(last.jobChanges().put()).toMap().forEach(context::put);
            last.jobChanges().removed().forEach(context::remove);
        }
        run.writes().writeWithJobContext(Thread.currentThread(), () -> table.close(lost.id(), last));
    }
}
