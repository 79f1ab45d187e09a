package dev.partita.manager.internal.launch;

import dev.partita.TypedParameters;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.beans.DirectFieldAccessor;

/**
 * The ways in which launchers store the same parameters. Spring Batch tells instances apart by each value's class too, so
 * the date that the REST API stores and the text that a command line gives would be two runs.
 */
final class ParameterSpellings {

    private static final int MAX_COMBINATIONS = 1_000;

    private static final List<Function<String, Object>> PARSERS = List.of(
            Long::valueOf,
            Double::valueOf,
            Boolean::valueOf,
            Integer::valueOf,
            BigDecimal::new,
            LocalDate::parse,
            LocalDateTime::parse,
            LocalTime::parse);

    private ParameterSpellings() {}

    /**
     * Returns the identifying parameters in each combination of classes. Past a limit, only those that one launcher gives
     * to all of them.
     */
    static List<JobParameters> of(JobParameters given, @Nullable TypedParameters<?> typed) {
        Map<String, Object> declared = declaredValues(given, typed);
        Map<String, List<Object>> choices = new TreeMap<>();
        double combinations = 1;
        for (JobParameter<?> parameter : given.getIdentifyingParameters()) {
            Object value = parameter.value();
            Object asDeclared = declared.getOrDefault(parameter.name(), value);
            List<Object> values = Stream.concat(
                            Stream.of(value, asDeclared, value.toString()), parsed(value.toString()))
                    .toList();
            choices.put(parameter.name(), values);
            combinations *= Set.copyOf(values).size();
        }
        List<Map<String, Object>> spellings = combinations <= MAX_COMBINATIONS ? allOf(choices) : uniform(choices);
        return spellings.stream()
                .map(values -> new JobParameters(values.entrySet().stream()
                        .<JobParameter<?>>map(
                                entry -> LaunchParameters.parameter(entry.getKey(), entry.getValue(), true))
                        .collect(Collectors.toSet())))
                .toList();
    }

    /**
     * Returns what the parameters mean, as texts that are equal if the values are: with their defaults if the
     * job declares them, and numbers without trailing zeros.
     */
    static Map<String, String> meaningOf(JobParameters given, @Nullable TypedParameters<?> typed) {
        Map<String, String> meanings = new TreeMap<>();
        given.forEach(parameter -> meanings.put(parameter.name(), plain(parameter.value())));
        declaredValues(given, typed)
                .forEach((name, value) -> meanings.put(name, value instanceof String text ? text : plain(value)));
        return meanings;
    }

    /** Returns the record's components that are not null, or none if the parameters do not fit it. */
    static Map<String, Object> declaredValues(JobParameters given, @Nullable TypedParameters<?> typed) {
        Map<String, Object> values = new HashMap<>();
        try {
            if (typed != null) {
                DirectFieldAccessor fields = new DirectFieldAccessor(typed.read(given));
                for (RecordComponent component : typed.type().getRecordComponents()) {
                    Optional.ofNullable(fields.getPropertyValue(component.getName()))
                            .ifPresent(value -> values.put(component.getName(), value));
                }
            }
        } catch (IllegalArgumentException refusedByTheValidatorOrOfAnOlderRecord) {
            return Map.of();
        }
        return values;
    }

    private static String plain(Object value) {
        String text = value instanceof Date date
                ? date.toInstant().toString()
                : value instanceof Object[] many ? Arrays.toString(many) : value.toString();
        boolean decimal = text.matches("-?(0|[1-9]\\d*)\\.\\d+(E-?\\d{1,2})?");
        return decimal ? new BigDecimal(text).stripTrailingZeros().toPlainString() : text;
    }

    /** Returns the values of other classes that are written as this very text. */
    private static Stream<Object> parsed(String text) {
        return PARSERS.stream().flatMap(parser -> {
            try {
                return Stream.of(parser.apply(text))
                        .filter(value -> value.toString().equals(text)
                                && !(value instanceof BigDecimal number && number.scale() == 0));
            } catch (NumberFormatException | DateTimeException notOfThatClass) {
                return Stream.empty();
            }
        });
    }

    private static List<Map<String, Object>> allOf(Map<String, List<Object>> choices) {
        List<Map<String, Object>> spellings = List.of(Map.of());
        for (Map.Entry<String, List<Object>> choice : choices.entrySet()) {
            spellings = spellings.stream()
                    .flatMap(partial -> choice.getValue().stream().distinct().map(value -> {
                        Map<String, Object> longer = new HashMap<>(partial);
                        longer.put(choice.getKey(), value);
                        return longer;
                    }))
                    .toList();
        }
        return spellings;
    }

    /** As given, as declared, as text, and as JSON would have it. */
    private static List<Map<String, Object>> uniform(Map<String, List<Object>> choices) {
        return IntStream.range(0, 4)
                .mapToObj(way -> choices.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                choice -> choice.getValue()
                                        .get(Math.min(way, choice.getValue().size() - 1)))))
                .toList();
    }
}
