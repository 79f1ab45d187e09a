package dev.partita.jakarta.internal.artifact;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.ReflectionUtils;

/** Gives one artifact its properties, its contexts and any beans that it asks for. */
record Injector(ConfigurableListableBeanFactory beans, Surroundings surroundings) {

    Object create(Class<?> type) {
        InjectionPoints points = InjectionPoints.of(type);
        Object artifact = construct(points.constructor().orElseGet(() -> BeanUtils.getResolvableConstructor(type)));
        inject(artifact, points);
        return artifact;
    }

    Object construct(Constructor<?> constructor) {
        return BeanUtils.instantiateClass(constructor, argumentsFor(constructor));
    }

    void inject(Object artifact, InjectionPoints points) {
        for (Field field : points.fields()) {
            Object value = valueFor(
                    new DependencyDescriptor(field, isRequired(field)),
                    field.getAnnotation(BatchProperty.class),
                    field.getName());
            // A property without a value leaves the field as its initializer set it.
            if (value != null) {
                ReflectionUtils.makeAccessible(field);
                ReflectionUtils.setField(field, artifact, value);
            }
        }
        for (Method method : points.methods()) {
            ReflectionUtils.makeAccessible(method);
            ReflectionUtils.invokeMethod(method, artifact, argumentsFor(method));
        }
    }

    private @Nullable Object[] argumentsFor(Executable executable) {
        Parameter[] parameters = executable.getParameters();
        @Nullable Object[] arguments = new Object[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            AnnotatedElement annotated =
                    parameters[i].isAnnotationPresent(BatchProperty.class) ? parameters[i] : executable;
            arguments[i] = valueFor(
                    new DependencyDescriptor(MethodParameter.forExecutable(executable, i), isRequired(executable)),
                    annotated.getAnnotation(BatchProperty.class),
                    parameters[i].getName());
        }
        return arguments;
    }

    private @Nullable Object valueFor(DependencyDescriptor point, @Nullable BatchProperty property, String javaName) {
        Class<?> type = point.getDependencyType();
        if (property != null) {
            return property(property.name().isEmpty() ? javaName : property.name(), type);
        }
        if (type == JobContext.class) {
            return surroundings.job();
        }
        return type == StepContext.class ? surroundings.step() : beans.resolveDependency(point, null);
    }

    private @Nullable Object property(String name, Class<?> type) {
        String value = surroundings.scope().properties().getProperty(name, "");
        if (value.isEmpty()) {
            return null;
        }
        if (type == Boolean.class || type == boolean.class) {
            return Boolean.valueOf(value);
        }
        try {
            return DefaultConversionService.getSharedInstance().convert(value, type);
        } catch (ConversionException e) {
            throw new IllegalArgumentException(
                    "Batch property '%s' is '%s', which is not a valid %s".formatted(name, value, type.getSimpleName()),
                    e);
        }
    }

    private static boolean isRequired(AnnotatedElement member) {
        Autowired autowired = member.getAnnotation(Autowired.class);
        return autowired == null || autowired.required();
    }
}
