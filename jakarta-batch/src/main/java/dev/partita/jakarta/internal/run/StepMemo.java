package dev.partita.jakarta.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * What a partitioned step keeps in the job's context, which workers can read and which commits with the step's end,
 * whatever its status.
 */
record StepMemo(String step, JobExecution job) {

    long stepExecutionId() {
        return job.getExecutionContext().getLong(key("execution"));
    }

    void setStepExecutionId(long id) {
        job.getExecutionContext().putLong(key("execution"), id);
    }

    /** Returns how many analyses have ended. Collected data carries this number, so that only one of them gets it. */
    int round() {
        return job.getExecutionContext().getInt(key("round"), 0);
    }

    void endRound() {
        job.getExecutionContext().putInt(key("round"), round() + 1);
    }

    /** Tells whether the step has been planned and has not completed since. */
    boolean isUnderWay() {
        return job.getExecutionContext().containsKey(key("underWay"));
    }

    void setUnderWay(boolean underWay) {
        job.getExecutionContext().put(key("underWay"), underWay ? "true" : null);
    }

    /** Notes that the step has ended, which a manager that hands it over never does. */
    void noteEnd() {
        job.getExecutionContext().putString(key("ended"), "true");
    }

    /** Tells a restart from an adoption, once. */
    boolean takeEnd() {
        return job.getExecutionContext().remove(key("ended")) != null;
    }

    /** One value for all partitions, because each attempt copies the entries of the job's context. */
    void setRestartProperties(List<Map<String, Object>> properties) {
        job.getExecutionContext().put(key("properties"), properties.isEmpty() ? null : new ArrayList<>(properties));
        job.getExecutionContext().putLong(key("mappedIn"), job.getId());
    }

    /** Returns the properties that the mapper gave a partition at the last restart, or else those it was planned with. */
    Map<?, ?> propertiesOf(ExecutionContext partition) {
        int number = partition.getInt(MappedPlan.NUMBER);
        return job.getExecutionContext().get(key("properties")) instanceof List<?> remapped
                        && number < remapped.size()
                        && job.getExecutionContext().getLong(key("mappedIn")) > partition.getLong(MappedPlan.PLANNED_IN)
                ? (Map<?, ?>) remapped.get(number)
                : partition.toMap();
    }

    @Nullable
    Object userData() {
        return job.getExecutionContext().get(key("userData"));
    }

    void setUserData(@Nullable String data) {
        job.getExecutionContext().put(key("userData"), data);
    }

    private String key(String name) {
        return "partita.jakarta.%s.%s".formatted(step, name);
    }
}
