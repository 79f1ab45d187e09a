package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.runtime.Metric;
import jakarta.batch.runtime.context.StepContext;
import java.io.Serializable;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;

/** The {@link StepContext} of a step on the manager, or of one attempt at a partition. */
final class RunningStep implements StepContext {

    private final String name;
    private final long id;
    private final StepExecution execution;
    private final Scope scope;
    private volatile @Nullable Object transientData;
    private volatile @Nullable Serializable persistentData;
    private volatile @Nullable String exitStatus;

    /** A partition's context has the name and the id of the step that it is part of. */
    RunningStep(String name, long id, StepExecution execution, Scope scope) {
        this.name = name;
        this.id = id;
        this.execution = execution;
        this.scope = scope;
    }

    /** Returns the exit status that an artifact has set, or else the name of the batch status. */
    String exitCode() {
        return requireNonNullElse(exitStatus, execution.getStatus().name());
    }

    @Override
    public String getStepName() {
        return name;
    }

    @Override
    public @Nullable Object getTransientUserData() {
        return transientData;
    }

    @Override
    public void setTransientUserData(@Nullable Object data) {
        transientData = data;
    }

    @Override
    public long getStepExecutionId() {
        return id;
    }

    @Override
    public Properties getProperties() {
        return scope.properties();
    }

    @Override
    public @Nullable Serializable getPersistentUserData() {
        return persistentData;
    }

    @Override
    public void setPersistentUserData(@Nullable Serializable data) {
        persistentData = data;
    }

    @Override
    public jakarta.batch.runtime.BatchStatus getBatchStatus() {
        BatchStatus status = execution.getStatus();
        return RunningJob.translate(status.isRunning() && execution.isTerminateOnly() ? BatchStatus.STOPPING : status);
    }

    @Override
    public @Nullable String getExitStatus() {
        return exitStatus;
    }

    @Override
    public void setExitStatus(@Nullable String status) {
        exitStatus = status;
    }

    @Override
    public @Nullable Exception getException() {
        List<Throwable> failures = execution.getFailureExceptions();
        if (failures.isEmpty() || execution.getStatus() == BatchStatus.STOPPED) {
            return null;
        }
        Throwable last = failures.get(failures.size() - 1);
        return last instanceof Exception exception ? exception : new BatchRuntimeException(last);
    }

    @Override
    public Metric[] getMetrics() {
        return StepView.metricsOf(execution);
    }
}
