package dev.partita.jakarta.internal.run;

import jakarta.batch.runtime.Metric;
import jakarta.batch.runtime.Metric.MetricType;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Date;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.StepExecution;

/** A step execution as deciders and the JobOperator see it. */
@SuppressWarnings("JavaUtilDate")
record StepView(StepExecution execution, DataCodec codec) implements jakarta.batch.runtime.StepExecution {
    private record Count(MetricType type, long value) implements Metric {

        @Override
        public MetricType getType() {
            return type;
        }

        @Override
        public long getValue() {
            return value;
        }
    }

    static Metric[] metricsOf(StepExecution execution) {
        return Stream.of(MetricType.values())
                .map(type -> new Count(type, count(execution, type)))
                .toArray(Metric[]::new);
    }

    static @Nullable Date dateOf(@Nullable LocalDateTime time) {
        return time == null
                ? null
                : Date.from(time.atZone(ZoneId.systemDefault()).toInstant());
    }

    @Override
    public long getStepExecutionId() {
        return execution.getId();
    }

    @Override
    public String getStepName() {
        return execution.getStepName();
    }

    @Override
    public jakarta.batch.runtime.BatchStatus getBatchStatus() {
        return RunningJob.translate(execution.getStatus());
    }

    @Override
    public @Nullable Date getStartTime() {
        return dateOf(execution.getStartTime());
    }

    @Override
    public @Nullable Date getEndTime() {
        return dateOf(execution.getEndTime());
    }

    @Override
    public @Nullable String getExitStatus() {
        return execution.getStatus().isRunning()
                ? null
                : execution.getExitStatus().getExitCode();
    }

    @Override
    public @Nullable Serializable getPersistentUserData() {
        return new Progress(execution, codec).load(Progress.Slot.USER_DATA);
    }

    @Override
    public Metric[] getMetrics() {
        return metricsOf(execution);
    }

    private static long count(StepExecution execution, MetricType type) {
        return switch (type) {
            case READ_COUNT -> execution.getReadCount();
            case WRITE_COUNT -> execution.getWriteCount();
            case FILTER_COUNT -> execution.getFilterCount();
            case COMMIT_COUNT -> execution.getCommitCount();
            case ROLLBACK_COUNT -> execution.getRollbackCount();
            case READ_SKIP_COUNT -> execution.getReadSkipCount();
            case PROCESS_SKIP_COUNT -> execution.getProcessSkipCount();
            case WRITE_SKIP_COUNT -> execution.getWriteSkipCount();
        };
    }
}
