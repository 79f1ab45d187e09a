package dev.partita.system.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.partita.Distribution;
import dev.partita.PartitionedStepBuilder;
import dev.partita.TypedParameters;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The parameters of the rehearsal jobs. Those from {@code retries} on are the partitioned step's settings. */
record Rehearsal(
        String tag,
        int partitions,
        @DefaultValue("") String tenant,
        @DefaultValue("false") boolean split,
        @DefaultValue("1") int items,
        @DefaultValue("0") int itemMillis,
        @DefaultValue("0") int retries,
        @DefaultValue("50") int retryMillis,
        @DefaultValue("1") double retryMultiplier,
        @Nullable Integer timeoutMillis,
        @DefaultValue("0") long failureBudget,
        @DefaultValue("0") double failureBudgetPercent,
        @DefaultValue("false") boolean failFast,
        @DefaultValue("true") boolean failover,
        @Nullable Integer maxTakeovers,
        @DefaultValue("default") String pool,
        @DefaultValue("0") int priority,
        @Nullable Integer maxConcurrency,
        @DefaultValue("LEAST_LOADED") Distribution distribution,
        @Nullable Integer maxWorkers) {

    static final TypedParameters<Rehearsal> PARAMETERS = TypedParameters.of(Rehearsal.class);

    static Rehearsal of(JobExecution job) {
        return PARAMETERS.read(job.getJobParameters());
    }

    static StepExecution currentStep() {
        return requireNonNull(StepSynchronizationManager.getContext()).getStepExecution();
    }

    static Rehearsal current() {
        return of(currentStep().getJobExecution());
    }

    void configure(PartitionedStepBuilder step) {
        step.retries(retries)
                .retryInterval(Duration.ofMillis(retryMillis))
                .retryBackoff(retryMultiplier, Duration.ofMinutes(1))
                .failureBudget(failureBudget)
                .failureBudgetPercent(failureBudgetPercent)
                .failover(failover)
                .pool(pool)
                .priority(priority)
                .distribution(distribution);
        if (failFast) {
            step.failFast();
        }
        Optional.ofNullable(timeoutMillis).map(Duration::ofMillis).ifPresent(step::timeout);
        Optional.ofNullable(maxTakeovers).ifPresent(step::maxTakeovers);
        Optional.ofNullable(maxConcurrency).ifPresent(step::maxConcurrency);
        Optional.ofNullable(maxWorkers).ifPresent(step::maxWorkers);
    }
}
