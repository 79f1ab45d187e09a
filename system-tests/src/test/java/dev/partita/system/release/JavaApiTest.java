package dev.partita.system.release;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.ReflectionUtils;

/** The public Java API: all that is public or protected in the published modules, outside the internal packages. */
class JavaApiTest {

    @Test
    void everyReleasedTypeAndMemberIsUnchanged() {
        List<String> lines = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("dev.partita").stream()
                        .filter(type -> !type.getName().matches(".*\\.internal\\..*|dev\\.partita\\.system\\..*"))
                        .map(JavaClass::reflect)
                        .filter(JavaApiTest::isVisible)
                        .flatMap(type -> factsOf(type).stream().map(fact -> type.getName() + ": " + fact))
                        // Only Partita itself can call a member that takes an internal type.
                        .filter(line -> !line.contains(".internal."))
                        .map(line -> line.replaceAll("\\b(java\\.lang|java\\.util|dev\\.partita)\\.", ""))
                        .toList();

        ReleasedSignature.check("java-api", lines);
    }

    private static List<String> factsOf(Class<?> type) {
        List<String> facts = new ArrayList<>();
        facts.add(type.toGenericString().replace(" " + type.getName(), ""));
        Stream.concat(Stream.<Type>ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class))
                .forEach(parent -> facts.add("is a " + parent.getTypeName()));
        Stream.of(type.getDeclaredConstructors())
                .filter(JavaApiTest::isVisible)
                .forEach(constructor -> facts.add(constructor.toGenericString().replace(type.getName() + "(", "new(")));
        Stream.of(type.getDeclaredMethods())
                .filter(JavaApiTest::isVisible)
                .forEach(method -> facts.add(describe(method)));
        Stream.of(type.getDeclaredFields()).filter(JavaApiTest::isVisible).forEach(field -> facts.add(describe(field)));
        if (type.isInterface()) {
            // On one line, because a further abstract method would break the classes that implement it.
            facts.add("needs "
                    + Stream.of(type.getMethods())
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .filter(method -> method.getDefaultValue() == null)
                            .map(Method::getName)
                            .sorted()
                            .toList());
        }
        return facts;
    }

    private static String describe(Method method) {
        String declaration = method.toGenericString()
                .replace(method.getDeclaringClass().getName() + "." + method.getName() + "(", method.getName() + "(")
                .replace("synchronized ", "");
        Object fallback = method.getDefaultValue();
        return fallback == null
                ? declaration
                : declaration + " default " + (fallback instanceof Object[] values ? List.of(values) : fallback);
    }

    /** A constant's value counts, because the compiler copies it into the caller. */
    private static String describe(Field field) {
        boolean constant = Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        return field.toGenericString().replace(field.getDeclaringClass().getName() + ".", "")
                + (constant ? " = " + ReflectionUtils.getField(field, null) : "");
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
