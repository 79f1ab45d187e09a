package dev.partita.jakarta.internal.run;

import dev.partita.Runs;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.runtime.context.JobContext;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** The {@link JobContext} of a job execution on the manager, of a flow in a split, or of one partition. */
final class RunningJob implements JobContext {

    private static final String EXIT_STATUS = "partita.jakarta.exitStatus";

    private static final String ANSWER_TAKEN = "partita.jakarta.answerTaken.";
    private static final String FIRST_EXECUTION = "partita.jakarta.firstExecution.";
    private static final String RESTART_POSITION = "partita.jakarta.restartAt.";

    private final JobExecution execution;
    private final Set<String> restartPositions = ConcurrentHashMap.newKeySet();
    private final String name;
    private final Scope scope;
    private final Map<String, List<StepExecution>> lastSteps;
    private final RunningJob whole;
    private final ExecutionContext store;
    private volatile @Nullable Object transientData;

    /** Also kept here, because a stop takes back what its step has put in the job's context. */
    private volatile @Nullable String exitStatus;

    private RunningJob(JobXml xml, JobExecution execution, ExecutionContext store) {
        this.execution = execution;
        this.name = xml.id();
        this.scope = Scope.of(execution.getJobParameters()).declare(xml.properties());
        this.store = store;
        this.lastSteps = new ConcurrentHashMap<>();
        this.whole = this;
        this.exitStatus = (String) store.get(EXIT_STATUS);
    }

    /** A flow of a split has an exit status and transient data of its own. */
    RunningJob(RunningJob parent) {
        this.execution = parent.execution;
        this.name = parent.name;
        this.scope = parent.scope;
        this.store = new ExecutionContext();
        this.lastSteps = parent.lastSteps;
        this.whole = parent.whole;
    }

    /** Returns the context of the job itself, outside any split. */
    RunningJob whole() {
        return whole;
    }

    /** Keeps the exit status in the job's context, where a manager that adopts the run finds it. */
    static RunningJob onManager(JobXml xml, JobExecution execution) {
        ExecutionContext context = execution.getExecutionContext();
        String first = FIRST_EXECUTION + restartsBefore(execution);
        context.putLong(first, context.getLong(first, execution.getId()));
        return new RunningJob(xml, execution, context);
    }

    static RunningJob inPartition(JobXml xml, JobExecution execution) {
        return new RunningJob(xml, execution, new ExecutionContext());
    }

    static jakarta.batch.runtime.BatchStatus translate(BatchStatus status) {
        return jakarta.batch.runtime.BatchStatus.valueOf(status == BatchStatus.UNKNOWN ? "FAILED" : status.name());
    }

    static int restartsBefore(JobExecution execution) {
        return execution.getExecutionContext().getInt(Runs.RESTARTS, 0);
    }

    /** Returns where the last stop has asked this restart to begin. The key has its number, so that a failover changes nothing. */
    @Nullable
    String restartPosition() {
        return (String) store.get(RESTART_POSITION + restartsBefore(execution));
    }

    /** @param restartAt empty for the job's start */
    void noteStop(String restartAt) {
        restartPositions.add(restartAt);
    }

    /** Call it only if the job ends by its stops alone. If those of a split disagree, the restart begins at the job's start. */
    void storeRestartPosition() {
        if (restartPositions.size() == 1 && !restartPositions.contains("")) {
            store.put(
                    RESTART_POSITION + (restartsBefore(execution) + 1),
                    restartPositions.iterator().next());
        }
    }

    /** Makes a decider's answer the exit status, once for each start or restart. After a failover, a later step may have set another. */
    void takeAnswer(String decision, String answer) {
        String key = ANSWER_TAKEN + decision;
        if (store.getInt(key, -1) != restartsBefore(execution)) {
            store.putInt(key, restartsBefore(execution));
            setExitStatus(answer);
        }
    }

    /** By the id of a decision, the steps that came before it. By that of a flow that has ended, its last steps. */
    Map<String, List<StepExecution>> lastSteps() {
        return lastSteps;
    }

    Scope scope() {
        return scope;
    }

    @Override
    public String getJobName() {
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
    public long getInstanceId() {
        return execution.getJobInstance().getId();
    }

    @Override
    public long getExecutionId() {
        return execution.getExecutionContext().getLong(FIRST_EXECUTION + restartsBefore(execution), execution.getId());
    }

    @Override
    public Properties getProperties() {
        return scope.properties();
    }

    @Override
    public jakarta.batch.runtime.BatchStatus getBatchStatus() {
        return translate(execution.getStatus());
    }

    @Override
    public @Nullable String getExitStatus() {
        return exitStatus;
    }

    @Override
    public void setExitStatus(@Nullable String status) {
        exitStatus = status;
        store.put(EXIT_STATUS, status);
    }
}
