package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.api.listener.StepListener;
import jakarta.batch.api.partition.PartitionAnalyzer;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionReducer;
import jakarta.batch.api.partition.PartitionReducer.PartitionStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;

/** One execution of a partitioned step on the manager: its listeners, reducer, mapper and analyzer. */
final class PartitionedRun implements StepRun {

    private final JobXml.PartitionXml partition;
    private final StepExecution execution;
    private final DataCodec codec;
    private final StepArtifacts artifacts;
    private final StepMemo memo;
    private final boolean resumed;
    private final boolean inChunks;
    private List<StepListener> listeners = List.of();
    private Optional<Analysis> analysis = Optional.empty();

    /** The stored form of the user data before the analyzer's first call. */
    private @Nullable String beforeAnalysis;

    private boolean watched;

    /** Set from its {@code beginPartitionedStep} until its {@code afterPartitionedStepCompletion}. */
    private @Nullable PartitionReducer reducer;

    private boolean begun;
    private boolean analyzed;
    private boolean callbackFailed;

    PartitionedRun(JobKit kit, JobXml.StepXml step, StepExecution execution) {
        this.partition = requireNonNull(step.partition());
        this.execution = execution;
        this.inChunks = step.work() instanceof JobXml.ChunkXml;
        this.codec = kit.codec();
        this.artifacts = StepArtifacts.onManager(kit, step, execution);
        this.memo = new StepMemo(step.id(), execution.getJobExecution());
        this.resumed = memo.isUnderWay();
    }

    @Override
    public void begin() throws Exception {
        memo.setStepExecutionId(execution.getId());
        artifacts.context().setPersistentUserData(codec.read(memo.userData(), Progress.Slot.USER_DATA.description));
        analysis = artifacts
                .optional(partition.analyzer(), PartitionAnalyzer.class)
                .map(analyzer -> new Analysis(analyzer, codec, memo.round()));
        listeners = artifacts.listeners(StepListener.class);
        for (StepListener listener : listeners) {
            listener.beforeStep();
        }
        reducer =
                artifacts.optional(partition.reducer(), PartitionReducer.class).orElse(null);
        if (reducer != null) {
            reducer.beginPartitionedStep();
        }
        begun = true;
    }

    MappedPlan plan() {
        MappedPlan plan = partition.source() instanceof JobXml.MapperXml mapper
                ? MappedPlan.of(artifacts.create(mapper.mapper(), PartitionMapper.class))
                : MappedPlan.of((JobXml.PlanXml) partition.source(), artifacts.scope());
        if (memo.takeEnd()) {
            memo.setRestartProperties(resumed && !plan.overrides() ? plan.properties() : List.of());
        }
        memo.setUnderWay(true);
        return plan;
    }

    void rollBackEarlierPlan() {
        if (resumed && reducer != null) {
            Calls.run(reducer::rollbackPartitionedStep);
        }
    }

    /** A partition that has failed may yet be rerun, and a batchlet then collects anew. So those wait for the step's end. */
    void watch(StepExecution partition) {
        if (!watched) {
            watched = true;
            beforeAnalysis = userData();
        }
        callbackFailed = true;
        if (partition.getStatus() == BatchStatus.COMPLETED) {
            Calls.run(() -> analysis.orElseThrow().conclude(partition));
        } else if (inChunks) {
            Calls.run(() -> analysis.orElseThrow().update(partition));
        }
        callbackFailed = false;
    }

    void aggregate(Collection<StepExecution> partitions) {
        // Until the end of this method, however it is left.
        callbackFailed = true;
        analysis.ifPresent(present -> partitions.forEach(ended -> Calls.run(() -> present.conclude(ended))));
        PartitionReducer open = reducer;
        if (open != null && execution.getStatus() == BatchStatus.COMPLETED) {
            Calls.run(open::beforePartitionedStepCompletion);
            reducer = null;
            Calls.run(() -> open.afterPartitionedStepCompletion(PartitionStatus.COMMIT));
        }
        callbackFailed = false;
        analyzed = true;
    }

    Map<String, String> result() {
        return Map.of("exitStatus", artifacts.context().exitCode());
    }

    @Override
    public String end() {
        PartitionReducer open = reducer;
        if (open != null) {
            call(open::rollbackPartitionedStep);
            call(() -> open.afterPartitionedStepCompletion(PartitionStatus.ROLLBACK));
        }
        listeners.forEach(listener -> call(listener::afterStep));
        memo.noteEnd();
        if (begun && !callbackFailed) {
            call(this::remember);
        }
        return artifacts.context().exitCode();
    }

    /** The user data and the round move together, so that a restart's analyzer adds nothing twice and misses nothing. */
    private void remember() {
        boolean completed = execution.getStatus() == BatchStatus.COMPLETED;
        new Progress(execution, codec)
                .save(Progress.Slot.USER_DATA, artifacts.context().getPersistentUserData());
        memo.setUserData(completed ? null : watched && !analyzed ? beforeAnalysis : userData());
        if (analyzed) {
            memo.endRound();
        }
        if (completed) {
            memo.setUnderWay(false);
            memo.setRestartProperties(List.of());
        }
    }

    private @Nullable String userData() {
        return codec.write(artifacts.context().getPersistentUserData(), Progress.Slot.USER_DATA.description);
    }

    private void call(Calls.Call call) {
        callbackFailed |= !Calls.orFail(execution, call);
    }
}
