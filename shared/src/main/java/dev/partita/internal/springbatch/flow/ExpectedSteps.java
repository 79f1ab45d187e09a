package dev.partita.internal.springbatch.flow;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.StateTransition;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.util.function.ThrowingConsumer;

/**
 * The steps that a run has yet to start, if each one completes. Nothing is expected past a decider that has not chosen,
 * and a job-scoped part cannot be seen.
 */
public final class ExpectedSteps {

    /** @param parent the FlowStep that it is in, if any */
    public record Expected(String name, @Nullable String parent) {}

    private final Set<String> started;
    private final List<Expected> found = new ArrayList<>();

    private ExpectedSteps(Set<String> started) {
        this.started = started;
    }

    /** @param started the names of the steps that the run has come to */
    public static List<Expected> of(Job job, Set<String> started) {
        ExpectedSteps steps = new ExpectedSteps(started);
        steps.walk(job, null);
        return steps.found.stream().distinct().toList();
    }

    /** Tells whether it is known how the job goes on after this part. */
    private boolean walk(Object bean, @Nullable String parent) {
        Object part;
        try {
            part = JobStructure.withoutProxies(bean);
        } catch (BeanCreationException e) {
            LoggerFactory.getLogger(ExpectedSteps.class).debug("A scoped part exists only while its job runs", e);
            return true;
        }
        if (part instanceof JournalFlow journaled) {
            return walk(journaled.flow(), parent);
        }
        if (part instanceof SimpleFlow flow) {
            walkFlow(flow, parent);
            return true;
        }
        if (part instanceof Step step) {
            // A step that was made without a name gets one when it first runs.
            if (step.getName() != null && !started.contains(step.getName())) {
                found.add(new Expected(step.getName(), parent));
            }
            if (step instanceof FlowStep) {
                JobStructure.partsOf(step).forEach(flow -> walk(flow, step.getName()));
            }
            return true;
        }
        // A flow of another class does not tell its order, and a decider has no parts.
        List<?> parts = part instanceof Flow ? List.of() : List.copyOf(JobStructure.partsOf(part));
        parts.forEach(inner -> walk(inner, parent));
        return !parts.isEmpty();
    }

    @SuppressWarnings("unchecked") // PrivateMember has the type.
    private void walkFlow(SimpleFlow flow, @Nullable String parent) {
        ThrowingConsumer.of(SimpleFlow::afterPropertiesSet).accept(flow);
        var transitions = (Map<String, Set<StateTransition>>) requireNonNull(PrivateMember.FLOW_TRANSITIONS.call(flow));
        Set<String> passed = new HashSet<>();
        State state = flow.getStartState();
        while (state != null && passed.add(state.getName())) {
            boolean predictable = walk(state, parent);
            Set<StateTransition> ways = transitions.getOrDefault(state.getName(), Set.of());
            Optional<State> taken = ways.stream()
                    .flatMap(way -> targetOf(way, flow).stream())
                    .filter(next -> !passed.contains(next.getName()) && hasStarted(next))
                    .findFirst();
            state = taken.or(() -> ways.stream()
                            .filter(way -> predictable && way.matches(ExitStatus.COMPLETED.getExitCode()))
                            .findFirst()
                            .flatMap(way -> targetOf(way, flow)))
                    .orElse(null);
        }
    }

    private static Optional<State> targetOf(StateTransition way, SimpleFlow flow) {
        return Optional.ofNullable(way.getNext()).map(flow::getState);
    }

    private boolean hasStarted(State state) {
        return JobStructure.partsWithin(state, Step.class).stream().anyMatch(step -> started.contains(step.getName()));
    }
}
