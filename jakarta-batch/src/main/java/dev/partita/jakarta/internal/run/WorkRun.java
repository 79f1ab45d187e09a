package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.api.Batchlet;
import jakarta.batch.api.listener.StepListener;
import jakarta.batch.api.partition.PartitionCollector;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.transaction.PlatformTransactionManager;

/** One attempt at a partition on a worker, or one execution of an unpartitioned step on the manager. */
final class WorkRun implements StepRun {

    private final JobXml.StepXml step;
    private final StepExecution execution;
    private final StepArtifacts artifacts;
    private final Progress progress;
    private final PlatformTransactionManager transactions;
    private List<StepListener> listeners = List.of();
    private Optional<PartitionCollector> collector = Optional.empty();
    private volatile @Nullable Work work;

    /** What a partition's batchlet threw. It is held back for one transaction, which stores what the analyzer gets. */
    private @Nullable Exception failure;

    private boolean failureStored;

    WorkRun(JobKit kit, JobXml.StepXml step, StepExecution execution, PlatformTransactionManager transactions) {
        this.transactions = transactions;
        this.step = step;
        this.execution = execution;
        this.progress = new Progress(execution, kit.codec());
        this.artifacts = step.partition() == null
                ? StepArtifacts.onManager(kit, step, execution)
                : StepArtifacts.inPartition(kit, step, execution);
    }

    @Override
    public void begin() throws Exception {
        artifacts.context().setPersistentUserData(progress.load(Progress.Slot.USER_DATA));
        if (progress.isFinished()) {
            artifacts.context().setExitStatus(progress.exitStatus());
        } else {
            progress.setExitStatus(null);
        }
        JobXml.PartitionXml partition = step.partition();
        if (partition == null) {
            listeners = artifacts.listeners(StepListener.class);
        } else {
            progress.enterRound(new StepMemo(step.id(), execution.getJobExecution()).round());
            collector = artifacts.optional(partition.collector(), PartitionCollector.class);
        }
        for (StepListener listener : listeners) {
            listener.beforeStep();
        }
        if (!progress.isFinished()) {
            Work created = step.work() instanceof JobXml.BatchletXml batchlet
                    ? new BatchletWork(artifacts.create(batchlet.batchlet(), Batchlet.class), artifacts.context())
                    : new ChunkWork((JobXml.ChunkXml) step.work(), artifacts, progress, transactions, this::collect);
            work = created;
            created.open();
            if (created instanceof ChunkWork) {
                // What was set before the first chunk does not depend on that chunk's commit.
                progress.save(Progress.Slot.USER_DATA, artifacts.context().getPersistentUserData());
            }
        }
    }

    RepeatStatus advance(StepContribution contribution) throws Exception {
        Work current = work;
        if (current == null) {
            return RepeatStatus.FINISHED;
        }
        if (failure != null) {
            return storeThenThrow(failure);
        }
        boolean finished;
        try {
            finished = current.advance(contribution);
        } catch (Exception e) {
            if (current instanceof BatchletWork
                    && step.partition() != null
                    && step.partition().analyzer() != null) {
                failure = e;
            }
            throw e;
        }
        if (finished) {
            conclude();
            progress.finish();
        }
        progress.save(Progress.Slot.USER_DATA, artifacts.context().getPersistentUserData());

        return RepeatStatus.continueIf(!finished);
    }

    /** Called after a rollback. Returning lets the step go on. */
    void handle(Throwable thrown) throws Throwable {
        Work current = work;
        if (current != null && current.recoverFrom(thrown)) {
            return;
        }
        if (failure == null) {
            throw thrown;
        }
        if (!thrown.equals(failure)) {
            thrown.addSuppressed(failure);
            throw thrown;
        }
        if (failureStored) {
            throw failure;
        }
    }

    private RepeatStatus storeThenThrow(Exception held) throws Exception {
        if (failureStored) {
            throw held;
        }
        failureStored = true;
        conclude();
        return RepeatStatus.CONTINUABLE;
    }

    private void conclude() throws Exception {
        if (work instanceof BatchletWork) {
            // What a failed attempt collected: the batchlet has begun again since.
            progress.dropCollected();
        }
        collect();
        progress.setExitStatus(artifacts.context().getExitStatus());
    }

    void stop() {
        Work current = work;
        if (current != null) {
            Calls.run(current::stop);
        }
    }

    @Override
    public String end() {
        Work current = work;
        if (current != null) {
            Calls.orFail(execution, current::close);
        }
        listeners.forEach(listener -> Calls.orFail(execution, listener::afterStep));
        if (execution.getStatus() == BatchStatus.COMPLETED) {
            Calls.orFail(
                    execution,
                    () -> progress.save(
                            Progress.Slot.USER_DATA, artifacts.context().getPersistentUserData()));
        }
        return artifacts.context().exitCode();
    }

    private void collect() throws Exception {
        if (collector.isPresent()) {
            Serializable data = collector.get().collectPartitionData();
            if (requireNonNull(step.partition()).analyzer() != null) {
                progress.collect(data);
            }
        }
    }
}
