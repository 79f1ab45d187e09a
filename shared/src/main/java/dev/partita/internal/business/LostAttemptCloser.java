package dev.partita.internal.business;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.mapreduce.MapReduceFactory;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.Fault;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * Closes the checkpoints of attempts that have ended without doing so. It runs on managers too, so that a run can stop
 * while it has no worker, if a manager has the step.
 */
public final class LostAttemptCloser {

    private static final Duration WHILE_ANY_IS_OPEN = Duration.ofMillis(250);
    private static final Duration WHILE_NONE_IS_OPEN = Duration.ofSeconds(2);

    private final OpenCheckpointTable table;
    private final LostCheckpoints checkpoints;
    private final BeanFactory beans;
    private final MapReduceFactory mapReduce;
    private final ContextCodec contexts;
    private final Set<UUID> underWay = ConcurrentHashMap.newKeySet();

    /** Each checkpoint gets a thread, so that one tenant's database being down holds up no other's. */
    private final SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("partita-close-");

    public LostAttemptCloser(
            Ledger ledger,
            BatchRepository batch,
            LostCheckpoints checkpoints,
            BeanFactory beans,
            MapReduceFactory mapReduce) {
        this.table = ledger.openCheckpoints();
        this.contexts = batch.contexts();
        this.checkpoints = checkpoints;
        this.beans = beans;
        this.mapReduce = mapReduce;
        threads.setDaemon(true);
    }

    public BackgroundLoop loop() {
        return new BackgroundLoop("checkpoint-closer", this::sweep);
    }

    private Duration sweep() {
        if (!table.any()) {
            return WHILE_NONE_IS_OPEN;
        }
        for (OpenCheckpointTable.Lost lost : table.ofEndedAttempts()) {
            String name = requireNonNull(lost.workerStep());
            if ((mapReduce.workerSteps().contains(name) || beans.containsBean(name)) && underWay.add(lost.id())) {
                threads.execute(() -> close(lost, name));
            }
        }
        return WHILE_ANY_IS_OPEN;
    }

    private void close(OpenCheckpointTable.Lost lost, String workerStep) {
        try {
            checkpoints.tryToClose(
                    lost,
                    () -> requireNonNullElseGet(
                            mapReduce.workerStep(workerStep, contexts.read(requireNonNull(lost.context()))),
                            () -> beans.getBean(workerStep)),
                    last -> table.close(lost.id(), last));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(LostAttemptCloser.class).debug("Checkpoint {} cannot be closed yet", lost.id(), e);
            if (!Fault.isTemporary(e)) {
                table.noteWait(
                        lost.id(),
                        "the checkpoint of step '%s': %s"
                                .formatted(lost.step(), Failure.of(e).summary()),
                        false);
            }
        } finally {
            underWay.remove(lost.id());
        }
    }
}
