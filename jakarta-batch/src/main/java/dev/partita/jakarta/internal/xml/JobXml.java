package dev.partita.jakarta.internal.xml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file defines it.
 *
 * @param steps in the order in which they run
 */
public record JobXml(
        String id,
        boolean restartable,
        List<Property> properties,
        List<Ref> listeners,
        List<StepXml> steps,
        Place place) {

    public record Property(Template name, Template value) {}

    /** A reference to an artifact. */
    public record Ref(Template name, List<Property> properties) {}

    /** @param startLimit 0 for none */
    public record StepXml(
            String id,
            int startLimit,
            boolean allowStartIfComplete,
            List<Property> properties,
            List<Ref> listeners,
            WorkXml work,
            @Nullable PartitionXml partition) {}

    public sealed interface WorkXml {}

    public record BatchletXml(Ref batchlet) implements WorkXml {}

    public record ChunkXml(Ref reader, @Nullable Ref processor, Ref writer, Template itemCount, Template timeLimit)
            implements WorkXml {}

    public record PartitionXml(
            PlanSource source,
            @Nullable Ref collector,
            @Nullable Ref analyzer,
            @Nullable Ref reducer) {}

    public sealed interface PlanSource {}

    public record MapperXml(Ref mapper) implements PlanSource {}

    public record PlanXml(Template partitions, Template threads, List<PlanProperties> properties)
            implements PlanSource {

        /** Returns the properties of each partition that has any, by its number. */
        public Map<Integer, Properties> resolve(Scope scope) {
            Map<Integer, Properties> resolved = new HashMap<>();
            for (PlanProperties entry : properties) {
                resolved.computeIfAbsent(entry.partition().number(scope, 0), number -> new Properties())
                        .putAll(scope.declare(entry.properties()).properties());
            }
            return resolved;
        }
    }

    public record PlanProperties(Template partition, List<Property> properties) {}

    /** Returns the bean name of the step that runs a partitioned step's partitions. */
    public String workerStepName(StepXml step) {
        return id + "." + step.id();
    }

    /** Returns every reference to an artifact in the job. */
    public List<Ref> refs() {
        List<@Nullable Ref> refs = new ArrayList<>(listeners);
        for (StepXml step : steps) {
            refs.addAll(step.listeners());
            if (step.work() instanceof ChunkXml chunk) {
                refs.addAll(Arrays.asList(chunk.reader(), chunk.processor(), chunk.writer()));
            } else if (step.work() instanceof BatchletXml batchlet) {
                refs.add(batchlet.batchlet());
            }
            PartitionXml partition = step.partition();
            if (partition != null) {
                refs.addAll(Arrays.asList(partition.collector(), partition.analyzer(), partition.reducer()));
                refs.add(partition.source() instanceof MapperXml mapper ? mapper.mapper() : null);
            }
        }
        return refs.stream().filter(Objects::nonNull).toList();
    }
}
