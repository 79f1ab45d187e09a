package dev.partita.manager.internal.launch;

import dev.partita.TypedParameters;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.beans.DirectFieldAccessor;

/** What parameters mean, whether a launcher gives them as texts, numbers or dates. */
final class ParameterValues {

    /** Not "007" or "1e5", which may be codes. */
    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(0|[1-9]\\d*)?\\.\\d+([eE][+-]?\\d{1,3})?|-?[1-9]E[+-]\\d{1,3}");

    private static final Pattern TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT)?\\d\\d:\\d\\d.*");

    private ParameterValues() {}

    /** Returns texts that are equal if the values are, with their defaults. What is declared as text stays as it is. */
    static Map<String, String> meaningOf(JobParameters given, @Nullable TypedParameters<?> typed) {
        Map<String, String> meanings = new TreeMap<>();
        given.forEach(parameter -> meanings.put(parameter.name(), canonical(textOf(parameter.value()))));
        declaredValues(given, typed)
                .forEach((name, value) ->
                        meanings.put(name, value instanceof String text ? text : canonical(textOf(value))));
        return meanings;
    }

    /** Like {@link #meaningOf}, in the form of which format 2 has stored digests. */
    static Map<String, String> meaningInFormat2(JobParameters given, @Nullable TypedParameters<?> typed) {
        Map<String, Object> declared = declaredValues(given, typed);
        Map<String, Object> values = new HashMap<>(declared);
        given.forEach(parameter -> values.putIfAbsent(parameter.name(), parameter.value()));
        Map<String, String> meanings = new TreeMap<>();
        values.forEach((name, value) -> {
            String text = textOf(value);
            boolean decimal =
                    !(declared.get(name) instanceof String) && text.matches("-?(0|[1-9]\\d*)\\.\\d+(E-?\\d{1,2})?");
            meanings.put(name, decimal ? canonical(text) : text);
        });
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

    /** Returns what each component that has a default would be, had it been left out of these parameters. */
    static Map<String, Object> defaults(JobParameters given, TypedParameters<?> typed) {
        Map<String, Object> defaults = new HashMap<>();
        typed.defaults().forEach((name, text) -> {
            Map<String, Object> values = declaredValues(
                    new JobParametersBuilder(given).addString(name, text).toJobParameters(), typed);
            Optional.ofNullable(values.isEmpty() ? text : values.get(name))
                    .ifPresent(value -> defaults.put(name, value));
        });
        return defaults;
    }

    @SuppressWarnings("JavaUtilDate") // The subclasses in java.sql have no toInstant
    static String textOf(Object value) {
        if (value instanceof Date date) {
            return date instanceof java.sql.Date || date instanceof java.sql.Time
                    ? date.toString()
                    : Instant.ofEpochMilli(date.getTime()).toString();
        }
        return value instanceof Object[] many ? Arrays.toString(many) : value.toString();
    }

    /** Writes decimals and times in one way. */
    static String canonical(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return new BigDecimal(text).stripTrailingZeros().toPlainString();
        }
        try {
            if (!TIME.matcher(text).matches()) {
                return text;
            }
            if (text.charAt(2) == ':') {
                return LocalTime.parse(text).toString();
            }
            return text.matches(".*T[\\d:.]+")
                    ? LocalDateTime.parse(text).toString()
                    : ZonedDateTime.parse(text).toInstant().toString();
        } catch (DateTimeException noTimeAfterAll) {
            return text;
        }
    }
}
