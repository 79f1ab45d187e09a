package dev.partita.jakarta.internal.xml;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file defines it.
 *
 * @param name that of its Spring Batch job: its id, or its file's name
 */
public record JobXml(
        String id,
        String name,
        Template restartable,
        List<Property> properties,
        List<Ref> listeners,
        List<Member> members,
        Place place) {

    public record Property(Template name, Template value) {}

    /** A reference to an artifact. */
    public record Ref(Template name, List<Property> properties) {}

    /** An element that execution passes through. The first of a job or a flow is its start. */
    public sealed interface Member {
        String id();

        Exits exits();
    }

    /** @param next where to go if no transition matches; empty for nowhere */
    public record Exits(List<Transition> transitions, Template next) {}

    /** @param target for NEXT where to go, and for STOP where a restart is to begin */
    public record Transition(Kind kind, Template on, Template target, Template exitStatus) {
        public enum Kind {
            NEXT,
            END,
            FAIL,
            STOP
        }
    }

    public record FlowXml(String id, List<Member> members, Exits exits) implements Member {}

    public record SplitXml(String id, List<FlowXml> flows, Exits exits) implements Member {}

    public record DecisionXml(String id, Ref decider, Exits exits) implements Member {}

    /** @param startLimit 0 for none */
    public record StepXml(
            String id,
            Template startLimit,
            Template allowStartIfComplete,
            List<Property> properties,
            List<Ref> listeners,
            WorkXml work,
            @Nullable PartitionXml partition,
            Exits exits)
            implements Member {}

    public sealed interface WorkXml {}

    public record BatchletXml(Ref batchlet) implements WorkXml {}

    public record ChunkXml(
            Ref reader,
            @Nullable Ref processor,
            Ref writer,
            Template itemCount,
            Template timeLimit,
            Template checkpointPolicy,
            @Nullable Ref checkpointAlgorithm,
            FaultsXml faults)
            implements WorkXml {
        /** Returns the checkpoint algorithm, if the policy is to use it. */
        public @Nullable Ref customAlgorithm(Scope scope) {
            return isCustom(checkpointPolicy, checkpointPolicy.resolve(scope), checkpointAlgorithm)
                    ? checkpointAlgorithm
                    : null;
        }

        static boolean isCustom(Template policy, String value, @Nullable Ref algorithm) {
            if (!value.equals("item") && (!value.equals("custom") || algorithm == null)) {
                throw policy.refusal(value, "it must be 'item', or 'custom' with a <checkpoint-algorithm>");
            }
            return value.equals("custom");
        }
    }

    public record FaultsXml(
            ClassesXml skippable,
            Template skipLimit,
            ClassesXml retryable,
            Template retryLimit,
            ClassesXml noRollback) {}

    /** Names of exception classes. */
    public record ClassesXml(List<Template> included, List<Template> excluded) {}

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
        return name + "." + step.id();
    }

    /** Returns the steps at any depth, in the order of the file. */
    public List<StepXml> steps() {
        return allIn(members)
                .filter(StepXml.class::isInstance)
                .map(StepXml.class::cast)
                .toList();
    }

    public JobXml named(String other) {
        return new JobXml(id, other, restartable, properties, listeners, members, place);
    }

    private static Stream<Member> allIn(List<? extends Member> members) {
        return members.stream()
                .flatMap(member -> member instanceof FlowXml flow
                        ? allIn(flow.members())
                        : member instanceof SplitXml split ? allIn(split.flows()) : Stream.of(member));
    }

    /** Returns every reference to an artifact in the job. */
    public List<Ref> refs() {
        List<@Nullable Ref> refs = new ArrayList<>(listeners);
        allIn(members).forEach(member -> refs.add(member instanceof DecisionXml decision ? decision.decider() : null));
        for (StepXml step : steps()) {
            refs.addAll(step.listeners());
            if (step.work() instanceof ChunkXml chunk) {
                refs.addAll(
                        Arrays.asList(chunk.reader(), chunk.processor(), chunk.writer(), chunk.checkpointAlgorithm()));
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
