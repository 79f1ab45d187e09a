package dev.partita.internal.springbatch.reader;

import dev.partita.internal.objects.ContentHash;
import dev.partita.internal.objects.Fields;
import java.beans.PropertyDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What may tell a reader's items apart. An item's whole content does not, because steps update what they read. Where the
 * key is not known, up to four candidates are recorded, and a resume goes by the one that the evidence supports.
 */
final class ItemKeys {

    /** How much reason there is to think that a candidate is unique and never changes, from most to least. */
    enum Kind {
        /** It is declared, an {@code @Id}, a query's sort key, or a number named {@code id} in a row of a query. */
        KNOWN,
        /** It is named like a key, or the item is itself a value. */
        LIKELY,
        TEXT,
        OTHER
    }

    /**
     * This is stored as JSON, so the names of the components must not change.
     *
     * @param properties none for the whole item
     */
    record Candidate(List<String> properties, Kind kind) {

        String describe() {
            return properties.isEmpty() ? "the whole item" : "'" + String.join("', '", properties) + "'";
        }
    }

    private static final int MAX_NAMED = 2;

    /** The properties of these are their entries, and not their fields. */
    private static final List<Class<?>> CONTAINERS = List.of(Map.class, List.class, Object[].class, FieldSet.class);

    private static final Set<String> ID_ANNOTATIONS = Set.of("Id", "EmbeddedId");

    /** The last word of a name, in camel case or after an underscore. */
    private static final Pattern KEY_NAME = Pattern.compile(
            "(?:.*_)?(?i:id|key|no|nr|number|ref|reference|iban|uuid)|.*[a-z](?:Id|ID|Key|No|Nr|Number|Ref|Reference|Iban|Uuid)");

    private static final ClassValue<Map<String, Function<Object, @Nullable Object>>> PROPERTIES = new ClassValue<>() {
        @Override
        protected Map<String, Function<Object, @Nullable Object>> computeValue(Class<?> type) {
            Map<String, Function<Object, @Nullable Object>> properties = new LinkedHashMap<>();
            if (CONTAINERS.stream().anyMatch(container -> container.isAssignableFrom(type))) {
                return properties;
            }
            Fields.of(type).forEach(field -> properties.putIfAbsent(field.getName(), accessorOf(type, field)));
            if (properties.size() <= 1 && Proxy.isProxyClass(type)) {
                // A projection of Spring Data has only getters.
                Stream.of(BeanUtils.getPropertyDescriptors(type.getInterfaces()[0]))
                        .filter(property -> property.getReadMethod() != null)
                        .forEach(property -> properties.put(property.getName(), calling(property.getReadMethod())));
            }
            return properties;
        }
    };

    private ItemKeys() {}

    /**
     * Chooses by the first item.
     *
     * @param isRow whether it comes from a query, and not perhaps from a queue of events about the same things
     */
    static List<Candidate> candidatesFor(Object item, Collection<String> sortKeys, boolean isRow) {
        if (ContentHash.isValue(item)) {
            return List.of(new Candidate(List.of(), sortKeys.size() == 1 ? Kind.KNOWN : Kind.LIKELY));
        }
        List<String> names = namesOf(item).stream()
                .filter(name -> valueOf(item, name) != null)
                .toList();
        List<String> annotated = Fields.of(item.getClass()).stream()
                .filter(field -> names.contains(field.getName()) && isId(field))
                .map(Field::getName)
                .toList();
        List<String> sorted = sortKeys.stream()
                .flatMap(column ->
                        names.stream().filter(name -> isSameName(name, column)).limit(1))
                .toList();
        List<String> named = names.stream()
                .filter(name -> name.equalsIgnoreCase("id") && valueOf(item, name) instanceof Number)
                .toList();
        for (List<String> key :
                List.of(annotated, sorted.size() == sortKeys.size() ? sorted : List.<String>of(), named)) {
            if (!key.isEmpty()) {
                Candidate found = new Candidate(key, isRow || !key.equals(named) ? Kind.KNOWN : Kind.LIKELY);
                // The reader may make up such a key anew each time, and then only the rest shows that the input stands.
                List<String> rest =
                        names.stream().filter(name -> !key.contains(name)).toList();
                boolean mayBeRandom = !(valueOf(item, key.get(0)) instanceof Number) && !rest.isEmpty();
                return mayBeRandom ? List.of(found, new Candidate(rest, Kind.OTHER)) : List.of(found);
            }
        }
        return guessesFor(item, names);
    }

    /** Returns the declared key if there is one, and otherwise the candidates for the reader's first item. */
    static List<Candidate> candidatesFor(Object item, List<String> declared, ReaderParts reader) {
        return declared.isEmpty()
                ? candidatesFor(item, reader.sortKeys(), reader.countsRows())
                : List.of(new Candidate(declared, Kind.KNOWN));
    }

    /** A key is mostly named like one, or a text, or the first properties. */
    private static List<Candidate> guessesFor(Object item, List<String> names) {
        List<Candidate> single = new ArrayList<>();
        for (String name : names) {
            Object value = Objects.requireNonNull(valueOf(item, name));
            if (KEY_NAME.matcher(name).matches()) {
                single.add(new Candidate(List.of(name), Kind.LIKELY));
            } else if (ContentHash.isValue(value)) {
                single.add(new Candidate(List.of(name), value instanceof CharSequence ? Kind.TEXT : Kind.OTHER));
            }
        }
        List<Candidate> guesses = new ArrayList<>(single.stream()
                .sorted(Comparator.comparing(Candidate::kind))
                .limit(MAX_NAMED)
                .toList());
        if (names.size() > 2) {
            guesses.add(new Candidate(names.subList(0, 2), Kind.OTHER));
        }
        if (names.size() != 1 || guesses.isEmpty()) {
            guesses.add(new Candidate(List.of(), Kind.OTHER));
        }
        return guesses;
    }

    /** An item of another class, which lacks a candidate's properties, goes by its content. */
    static long[] hashesOf(Object item, List<Candidate> candidates) {
        long[] hashes = new long[candidates.size()];
        for (int index = 0; index < hashes.length; index++) {
            long hash = 0;
            boolean found = false;
            for (String property : candidates.get(index).properties()) {
                Object value = valueOf(item, property);
                found |= value != null;
                hash = ContentHash.append(hash, ContentHash.of(value));
            }
            hashes[index] = found ? hash : ContentHash.of(item);
        }
        return hashes;
    }

    static Collection<String> namesOf(Object item) {
        if (item instanceof Map<?, ?> map) {
            return map.keySet().stream().map(String::valueOf).toList();
        }
        List<?> values = listOf(item);
        return values == null
                ? PROPERTIES.get(item.getClass()).keySet()
                : IntStream.range(0, values.size()).mapToObj(String::valueOf).toList();
    }

    static @Nullable Object valueOf(Object item, String property) {
        Function<Object, @Nullable Object> accessor =
                PROPERTIES.get(item.getClass()).get(property);
        if (accessor != null) {
            return accessor.apply(item);
        }
        if (item instanceof Map<?, ?> map) {
            return map.get(property);
        }
        List<?> values = listOf(item);
        int index = values != null && property.chars().allMatch(Character::isDigit) ? Integer.parseInt(property) : -1;
        return values != null && index >= 0 && index < values.size() ? values.get(index) : null;
    }

    private static @Nullable List<?> listOf(Object item) {
        if (item instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return item instanceof FieldSet fields
                ? Arrays.asList(fields.getValues())
                : item instanceof List<?> list ? list : null;
    }

    /** The fields of an entity's lazy proxy are empty. */
    private static Function<Object, @Nullable Object> accessorOf(Class<?> type, Field field) {
        PropertyDescriptor property = type.getName().contains("$HibernateProxy")
                ? BeanUtils.getPropertyDescriptor(type, field.getName())
                : null;
        return property != null && property.getReadMethod() != null
                ? calling(property.getReadMethod())
                : item -> Fields.read(field, item);
    }

    private static Function<Object, @Nullable Object> calling(Method getter) {
        ReflectionUtils.makeAccessible(getter);
        return item -> ReflectionUtils.invokeMethod(getter, item);
    }

    private static boolean isId(Field field) {
        return Stream.of(field.getAnnotations())
                .anyMatch(annotation ->
                        ID_ANNOTATIONS.contains(annotation.annotationType().getSimpleName()));
    }

    private static boolean isSameName(String property, String column) {
        return property.replace("_", "")
                .toLowerCase(Locale.ROOT)
                .equals(column.replaceAll("[_\"`]", "").toLowerCase(Locale.ROOT));
    }
}
