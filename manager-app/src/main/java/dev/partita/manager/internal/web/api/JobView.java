package dev.partita.manager.internal.web.api;

import dev.partita.TypedParameters;
import dev.partita.internal.model.Policy;
import dev.partita.internal.secret.Mask;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.step.PartitionedStep;
import dev.partita.manager.internal.launch.Secrets;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.ListableStepLocator;
import org.springframework.batch.core.step.Step;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.util.ClassUtils;

/** Describes a job: the parameters that it declares, and the settings of its steps. */
public record JobView(String name, boolean restartable, List<ParameterView> parameters, List<StepView> steps) {

    /** @param choices the only values allowed, or none if the type has too many to list */
    public record ParameterView(
            String name,
            String type,
            boolean required,
            @Nullable String defaultValue,
            List<String> choices) {}

    /** The worker step and the policy are null for a step that runs on the manager. */
    public record StepView(
            String name,
            @Nullable String workerStep,
            @Nullable Policy policy) {}

    public static JobView of(Job job, Secrets secrets) {
        return new JobView(
                job.getName(), job.isRestartable(), parametersOf(job, secrets.of(job.getName())), stepsOf(job));
    }

    private static List<ParameterView> parametersOf(Job job, Mask mask) {
        if (!(job.getJobParametersValidator() instanceof TypedParameters<?> typed)) {
            return List.of();
        }
        Map<String, String> defaults = mask.texts(typed.defaults());
        return Stream.of(typed.type().getRecordComponents())
                .map(component -> parameter(component, defaults.get(component.getName())))
                .toList();
    }

    private static ParameterView parameter(RecordComponent component, @Nullable String fallback) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(component.getType());
        return new ParameterView(
                component.getName(),
                type.getSimpleName(),
                fallback == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                fallback,
                choicesOf(type));
    }

    private static List<String> choicesOf(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> ((Enum<?>) constant).name())
                    .toList();
        }
        return type == Boolean.class ? List.of("true", "false") : List.of();
    }

    /** A scoped step cannot be seen before it runs. */
    private static List<StepView> stepsOf(Job job) {
        if (!(job instanceof ListableStepLocator steps)) {
            return List.of();
        }
        try {
            return steps.getStepNames().stream()
                    .map(name -> step(name, steps.getStep(name)))
                    .toList();
        } catch (BeanCreationException scoped) {
            return List.of();
        }
    }

    private static StepView step(String name, @Nullable Step step) {
        return step != null && JobStructure.withoutProxies(step) instanceof PartitionedStep partitioned
                ? new StepView(name, partitioned.workerStep(), partitioned.policy())
                : new StepView(name, null, null);
    }
}
