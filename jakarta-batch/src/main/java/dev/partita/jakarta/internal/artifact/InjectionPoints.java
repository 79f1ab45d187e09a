package dev.partita.jakarta.internal.artifact;

import jakarta.batch.api.BatchProperty;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.util.ReflectionUtils;

/** The members of a class that ask for injection, and which of them ask for a batch property or context. */
record InjectionPoints(Optional<Constructor<?>> constructor, List<Field> fields, List<Method> methods) {

    static InjectionPoints of(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        // As the Jakarta Inject specification says, a final field is not injectable.
        ReflectionUtils.doWithFields(
                type, fields::add, field -> isInjected(field) && !Modifier.isFinal(field.getModifiers()));
        return new InjectionPoints(
                Stream.of(type.getDeclaredConstructors())
                        .filter(InjectionPoints::isInjected)
                        .findFirst(),
                fields,
                List.of(ReflectionUtils.getUniqueDeclaredMethods(
                        type, method -> !method.isBridge() && isInjected(method))));
    }

    InjectionPoints batchOnly() {
        return new InjectionPoints(
                constructor.filter(InjectionPoints::isBatch),
                fields.stream().filter(field -> isBatch(field, field.getType())).toList(),
                methods.stream().filter(InjectionPoints::isBatch).toList());
    }

    boolean hasMembers() {
        return !fields.isEmpty() || !methods.isEmpty();
    }

    private static boolean isInjected(AnnotatedElement member) {
        return Stream.of(Inject.class, Autowired.class, Value.class, BatchProperty.class)
                .anyMatch(member::isAnnotationPresent);
    }

    private static boolean isBatch(Executable executable) {
        return executable.isAnnotationPresent(BatchProperty.class)
                || Stream.of(executable.getParameters()).anyMatch(parameter -> isBatch(parameter, parameter.getType()));
    }

    private static boolean isBatch(AnnotatedElement point, Class<?> type) {
        return point.isAnnotationPresent(BatchProperty.class) || type == JobContext.class || type == StepContext.class;
    }
}
