package dev.partita.internal.springbatch;

import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.objects.PrivateMember;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.batch.core.configuration.xml.SimpleFlowFactoryBean;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.SimpleJob;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowHolder;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.partition.PartitionHandler;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.ListableStepLocator;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepHolder;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.support.CompositeItemStream;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.core.task.TaskExecutor;
import org.springframework.util.function.ThrowingConsumer;

/** What Spring Batch's jobs, steps and operator are made of, as far as they do not say so themselves. */
public final class JobStructure {

    private static final Set<String> LIFE_CYCLE = Set.of("open", "doExecute", "close");

    private JobStructure() {}

    /** Returns the object behind any AOP proxies. A scoped proxy needs its scope to be active. */
    public static Object withoutProxies(Object bean) {
        Object target = bean;
        while (target instanceof Advised proxy) {
            target = Parts.targetOf(proxy);
        }
        return target;
    }

    /** Returns the present step's instance of a step-scoped bean, which its proxy would look up for each call. */
    @SuppressWarnings("ReferenceEquality")
    public static <T> T withoutStepScopeProxy(T bean, Class<T> type) {
        StepContext step = StepSynchronizationManager.getContext();
        if (step == null || !(bean instanceof ScopedObject proxy)) {
            return bean;
        }
        Object target = proxy.getTargetObject();
        return Stream.of(step.attributeNames()).anyMatch(name -> step.getAttribute(name) == target)
                ? type.cast(target)
                : bean;
    }

    public static Collection<State> ownStatesOf(Flow flow) {
        if (withoutProxies(flow) instanceof SimpleFlow lazy) {
            // Until then it says that it has no states.
            ThrowingConsumer.of(SimpleFlow::afterPropertiesSet).accept(lazy);
        }
        return flow.getStates();
    }

    /** Returns the steps of the step's flow, without their proxies. */
    public static Stream<Step> stepsOf(FlowStep step) {
        return downToSteps(step).filter(Step.class::isInstance).map(Step.class::cast);
    }

    public static boolean hasSplit(FlowStep step) {
        return downToSteps(step).anyMatch(SplitState.class::isInstance);
    }

    /** Returns the steps, flows and states that are directly inside a job or one of its parts. */
    @SuppressWarnings("removal")
    public static Collection<?> partsOf(Object part) {
        if (part instanceof SimpleJob) {
            return PrivateMember.JOB_STEPS.get(part);
        } else if (part instanceof FlowJob || part instanceof FlowStep) {
            return List.of(PrivateMember.FLOW.<Flow>get(part));
        } else if (part instanceof PartitionStep) {
            return List.of(PrivateMember.PARTITION_HANDLER.<PartitionHandler>get(part));
        } else if (part instanceof Flow flow) {
            return ownStatesOf(flow);
        } else if (part instanceof SimpleFlowFactoryBean.DelegateState declaredInXml) {
            return List.of(declaredInXml.getState());
        } else if (part instanceof SplitState split
                && PrivateMember.SPLIT_PARENT.getOrNull(split) instanceof SplitState parent) {
            // A builder that splits twice in a row keeps the earlier branches there.
            return Stream.<Object>concat(split.getFlows().stream(), Stream.of(parent))
                    .toList();
        } else if (part instanceof FlowHolder holder) {
            return holder.getFlows();
        } else if (part instanceof StepHolder holder) {
            return List.of(holder.getStep());
        } else if (part instanceof ListableStepLocator steps) {
            return steps.getStepNames().stream()
                    .map(steps::getStep)
                    .filter(Objects::nonNull)
                    .toList();
        } else if (part instanceof Job || (part instanceof Step && !(part instanceof AbstractStep))) {
            // A class of the application's, which may wrap others.
            return Fields.valuesOf(part).stream()
                    .filter(inner -> inner instanceof Job || inner instanceof Step)
                    .toList();
        }
        return List.of();
    }

    /** Returns the steps of that name in a job or a step, at any depth. Scoped parts need their scope to be active. */
    public static List<Step> stepsNamed(String name, Object jobOrStep) {
        return partsWithin(jobOrStep, Step.class).stream()
                .filter(step -> step.getName().equals(name))
                .toList();
    }

    /** Returns the names of the steps that a split runs beside the step of this name. */
    public static List<String> stepsBeside(String name, Job job) {
        return partsWithin(job, SplitState.class).stream()
                .filter(split -> !stepsNamed(name, split).isEmpty())
                .<Object>flatMap(split -> partsOf(split).stream())
                .filter(branch -> stepsNamed(name, branch).isEmpty())
                .flatMap(branch -> partsWithin(branch, Step.class).stream())
                .map(Step::getName)
                .toList();
    }

    /** Returns the parts of that type in a job or a step, at any depth, but for scoped ones whose scope is not active. */
    public static <T> List<T> partsWithin(Object whole, Class<T> type) {
        List<T> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> parts = new ArrayDeque<>(List.of(whole));
        while (!parts.isEmpty()) {
            try {
                Object part = withoutProxies(parts.remove());
                if (seen.add(part)) {
                    parts.addAll(partsOf(part));
                    if (type.isInstance(part)) {
                        found.add(type.cast(part));
                    }
                }
            } catch (BeanCreationException e) {
                LoggerFactory.getLogger(JobStructure.class)
                        .debug("A scoped part cannot be built yet, so it has not run", e);
            }
        }
        return found;
    }

    public static Job jobOf(JobStep step) {
        return PrivateMember.CHILD_JOB.get(step);
    }

    /** Returns the class that says what the step does: the lowest that overrides a part of its life cycle. */
    public static Class<?> classThatExecutes(Step step) {
        Class<?> type = step.getClass();
        while (step instanceof AbstractStep
                && Stream.of(type.getDeclaredMethods()).noneMatch(method -> LIFE_CYCLE.contains(method.getName()))) {
            type = type.getSuperclass();
        }
        return type;
    }

    /** Tells whether the step is, or wraps, one whose only work is to have other steps run. */
    public static boolean runsOnlyOtherSteps(Step step) {
        return Parts.outsideScopes(List.of(step), Step.class::isInstance).stream()
                .anyMatch(part -> part instanceof FlowStep
                        || part instanceof JobStep
                        || part instanceof PartitionStep
                        || part instanceof RunsOtherSteps);
    }

    /** Goes by the simple name, because Spring Batch 6.1 has moved some classes to other packages. */
    public static boolean isStock(Object component, String className) {
        return Stream.<Class<?>>iterate(component.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().startsWith("org.springframework.batch.")
                        && type.getSimpleName().equals(className));
    }

    public static boolean mayContainSteps(Step step) {
        return !(step instanceof TaskletStep || step instanceof ChunkOrientedStep<?, ?>);
    }

    /** Returns the composite's own list of its job, step or chunk listeners. */
    public static <T> List<T> listenersIn(Object composite) {
        PrivateMember listeners =
                PrivateMember.STEP_LISTENERS.isIn(composite) ? PrivateMember.STEP_LISTENERS : PrivateMember.LISTENERS;
        return PrivateMember.LISTENERS_IN_ORDER.get(listeners.get(composite));
    }

    public static List<ItemStream> streamsOf(CompositeItemStream composite) {
        return PrivateMember.STREAMS.get(composite);
    }

    public static TaskExecutor executorOf(TaskExecutorJobOperator operator) {
        return PrivateMember.OPERATOR_EXECUTOR.get(operator);
    }

    private static Stream<Object> downToSteps(Object whole) {
        return partsOf(whole).stream()
                .map(JobStructure::withoutProxies)
                .flatMap(part ->
                        part instanceof Step ? Stream.of(part) : Stream.concat(Stream.of(part), downToSteps(part)));
    }
}
