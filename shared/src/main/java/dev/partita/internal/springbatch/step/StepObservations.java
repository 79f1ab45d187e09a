package dev.partita.internal.springbatch.step;

import dev.partita.PartitionAttempt;
import dev.partita.internal.objects.PrivateMember;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * The observations that Spring Batch makes of a step, under its names. Partitions have none, because they are tagged with
 * the step execution's name, which would make new meters for every partition.
 */
record StepObservations(@Nullable ObservationRegistry registry, StepExecution execution) {

    private static final String STEP = "spring.batch.step";

    static StepObservations of(Step step, StepExecution execution) {
        // Spring Batch 6.0 has no getter for it.
        Object registry = step instanceof AbstractStep && !(execution instanceof PartitionAttempt)
                ? PrivateMember.STEP_OBSERVATIONS.getOrNull(step)
                : null;
        return new StepObservations((ObservationRegistry) registry, execution);
    }

    Observation startStep(Step step) {
        if (registry == null || registry.isNoop()) {
            return Observation.NOOP;
        }
        return Observation.createNotStarted(STEP, registry)
                .highCardinalityKeyValue(STEP + ".executionId", String.valueOf(execution.getId()))
                .lowCardinalityKeyValue(STEP + ".name", execution.getStepName())
                .lowCardinalityKeyValue(STEP + ".type", step.getClass().getName())
                .lowCardinalityKeyValue(STEP + ".job.name", jobName())
                .start();
    }

    void stopStep(Observation observation) {
        if (observation.isNoop()) {
            return;
        }
        if (!execution.getFailureExceptions().isEmpty()) {
            observation.error(new IllegalStateException(execution.getFailureExceptions().stream()
                    .map(Throwable::toString)
                    .collect(Collectors.joining("\n"))));
        }
        observation
                .lowCardinalityKeyValue(
                        STEP + ".status", execution.getExitStatus().getExitCode())
                .stop();
    }

    /** @param name such as {@code spring.batch.item.read} */
    <T extends @Nullable Object> T observe(String name, Callable<T> work) throws Exception {
        if (registry == null || registry.isNoop()) {
            return work.call();
        }
        Observation observation = Observation.createNotStarted(name, registry)
                .lowCardinalityKeyValue(name + ".job.name", jobName())
                .lowCardinalityKeyValue(name + ".step.name", execution.getStepName())
                .lowCardinalityKeyValue(name + ".status", "SUCCESS")
                .start();
        try (Observation.Scope ignored = observation.openScope()) {
            return work.call();
        } catch (Exception e) {
            observation.lowCardinalityKeyValue(name + ".status", "FAILURE").error(e);
            throw e;
        } finally {
            observation.stop();
        }
    }

    private String jobName() {
        return execution.getJobExecution().getJobInstance().getJobName();
    }
}
