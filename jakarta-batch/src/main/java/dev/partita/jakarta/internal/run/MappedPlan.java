package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.Partition;
import dev.partita.PartitionedStepBuilder;
import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlan;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** A checked partition plan, from a mapper or from job XML. */
public final class MappedPlan {

    private static final String ATTRIBUTE = MappedPlan.class.getName();
    private static final Pattern RESERVED = Pattern.compile("partita\\..*|batch\\.(version|taskletType|stepType)");

    /** The key of a partition's number in its context. */
    static final String NUMBER = "partita.jakarta.partition";

    /** The key of the id of the job execution that stored a partition. */
    static final String PLANNED_IN = "partita.jakarta.plannedIn";

    private final int partitions;
    private final int threads;
    private final boolean override;
    private final List<Map<String, Object>> properties;

    private MappedPlan(int partitions, int threads, boolean override, List<Map<String, Object>> properties) {
        this.partitions = partitions;
        this.threads = threads;
        this.override = override;
        this.properties = properties;
    }

    public static MappedPlan of(PartitionMapper mapper) {
        PartitionPlan plan = Calls.get(mapper::mapPartitions);
        String who = "The plan of " + mapper.getClass().getName();
        if (plan == null) {
            throw new IllegalArgumentException(who + " is null");
        }
        int count = plan.getPartitions();
        if (count < 0 || plan.getThreads() < 0) {
            throw new IllegalArgumentException("%s has %d partitions and %d threads, but both must be 0 or more"
                    .formatted(who, count, plan.getThreads()));
        }
        Properties[] given = plan.getPartitionProperties();
        if (given == null) {
            return new MappedPlan(count, plan.getThreads(), plan.getPartitionsOverride(), List.of());
        }
        if (given.length < count) {
            throw new IllegalArgumentException(
                    "%s has %d partitions, but a properties array of %d, so partition %d has none"
                            .formatted(who, count, given.length, given.length));
        }
        List<Map<String, Object>> checked = IntStream.range(0, given.length)
                .mapToObj(number -> strings(given[number], "%s: partition %d".formatted(who, number)))
                .toList();
        return new MappedPlan(count, plan.getThreads(), plan.getPartitionsOverride(), checked);
    }

    /** The partitions carry no properties: workers substitute them, so that a restart's parameters count. */
    static MappedPlan of(JobXml.PlanXml plan, Scope scope) {
        int count = plan.partitions().number(scope, 0);
        for (JobXml.PlanProperties entry : plan.properties()) {
            int number = entry.partition().number(scope, 0);
            if (number >= count) {
                throw entry.partition()
                        .refusal(
                                Integer.toString(number),
                                "the plan has %d partitions, numbered from 0".formatted(count));
            }
        }
        return new MappedPlan(count, plan.threads().number(scope, 0), false, List.of());
    }

    private static Map<String, Object> strings(@Nullable Properties given, String who) {
        Map<String, Object> strings = new HashMap<>();
        if (given == null) {
            return strings;
        }
        given.forEach((key, value) -> {
            if (!(key instanceof String && value instanceof String)) {
                boolean isValue = key instanceof String;
                throw new IllegalArgumentException(
                        "%s has a %s as the %s of property '%s'. It must be a String: use setProperty, not put."
                                .formatted(
                                        who,
                                        (isValue ? value : key).getClass().getName(),
                                        isValue ? "value" : "key",
                                        key));
            }
        });
        // Unlike forEach, this also finds the defaults.
        for (Object key : Collections.list(given.propertyNames())) {
            String value = given.getProperty((String) key);
            if (value == null) {
                throw new IllegalArgumentException(
                        "%s has a default for property '%s' that is not a String".formatted(who, key));
            }
            if (RESERVED.matcher((String) key).matches()) {
                throw new IllegalArgumentException(
                        "%s has the property '%s', whose name is reserved".formatted(who, key));
            }
            strings.put((String) key, value);
        }
        return strings;
    }

    /**
     * Makes the step ask for a plan at each start.
     *
     * @param beforeOverride called before a plan with {@code partitionsOverride} is stored
     */
    public static PartitionedStepBuilder install(
            PartitionedStepBuilder step, String workerStep, Supplier<MappedPlan> plans, Runnable beforeOverride) {
        return step.perRun((parameters, settings) -> {
                    MappedPlan plan = plans.get();
                    requireNonNull(StepSynchronizationManager.getContext()).setAttribute(ATTRIBUTE, plan);
                    if (plan.threads > 0) {
                        settings.maxConcurrency(plan.threads);
                    }
                    if (plan.override) {
                        settings.replanOnRestart();
                    }
                })
                .streamingPartitioner(workerStep, gridSize -> {
                    var context = requireNonNull(StepSynchronizationManager.getContext());
                    MappedPlan plan = (MappedPlan) requireNonNull(context.getAttribute(ATTRIBUTE));
                    if (plan.override) {
                        beforeOverride.run();
                    }
                    return plan.partitions(
                            context.getStepExecution().getJobExecution().getId());
                });
    }

    boolean overrides() {
        return override;
    }

    /** Returns the properties by partition number. The list is empty if the plan has none. */
    List<Map<String, Object>> properties() {
        return properties;
    }

    Stream<Partition> partitions(long jobExecution) {
        return IntStream.range(0, partitions).mapToObj(number -> {
            ExecutionContext context = new ExecutionContext(properties.isEmpty() ? Map.of() : properties.get(number));
            context.putLong(PLANNED_IN, jobExecution);
            context.putInt(NUMBER, number);
            return new Partition("partition" + number, context);
        });
    }
}
