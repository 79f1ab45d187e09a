package dev.partita.jakarta.internal.run;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;

/**
 * One start or restart of a run. Each failover adds a job execution of Spring Batch's, and this shows them as one.
 *
 * @param parts oldest first
 */
@SuppressWarnings("JavaUtilDate")
record ExecutionView(JobKit kit, List<JobExecution> parts, boolean stopping)
        implements jakarta.batch.runtime.JobExecution {
    /** The parameter that makes each start a new instance. */
    static final String INSTANCE = "partita.jakarta.instance";

    JobExecution last() {
        return parts.get(parts.size() - 1);
    }

    long run() {
        return last().getJobInstance().getId();
    }

    /** Leaves out partitions, whose names have a colon, and the executions that a failover has cut off. */
    List<jakarta.batch.runtime.StepExecution> steps() {
        Map<String, jakarta.batch.runtime.StepExecution> steps = new LinkedHashMap<>();
        parts.stream()
                .flatMap(part -> part.getStepExecutions().stream())
                .filter(step -> !step.getStepName().contains(":"))
                .sorted(Comparator.comparingLong(StepExecution::getId))
                .forEach(step -> steps.put(step.getStepName(), new StepView(step, kit.codec())));
        return new ArrayList<>(steps.values());
    }

    @Override
    public long getExecutionId() {
        return parts.get(0).getId();
    }

    @Override
    public String getJobName() {
        return kit.xml().id();
    }

    @Override
    public jakarta.batch.runtime.BatchStatus getBatchStatus() {
        return RunningJob.translate(stopping && last().isRunning() ? BatchStatus.STOPPING : last().getStatus());
    }

    @Override
    public @Nullable String getExitStatus() {
        return last().isRunning() ? null : last().getExitStatus().getExitCode();
    }

    @Override
    public @Nullable Date getCreateTime() {
        return StepView.dateOf(parts.get(0).getCreateTime());
    }

    @Override
    public @Nullable Date getStartTime() {
        return StepView.dateOf(parts.get(0).getStartTime());
    }

    @Override
    public @Nullable Date getEndTime() {
        return StepView.dateOf(last().getEndTime());
    }

    @Override
    public @Nullable Date getLastUpdatedTime() {
        return StepView.dateOf(last().getLastUpdated());
    }

    @Override
    public Properties getJobParameters() {
        Properties properties = new Properties();
        last().getJobParameters()
                .forEach(parameter -> properties.setProperty(
                        parameter.name(), parameter.value().toString()));
        properties.remove(INSTANCE);
        return properties;
    }
}
