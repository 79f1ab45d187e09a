package dev.partita;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.InvalidJobParametersException;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersValidator;
import org.springframework.beans.BeanInstantiationException;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.PropertyMatches;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.ConversionService;
import org.springframework.format.Parser;
import org.springframework.format.datetime.standard.DateTimeFormatterRegistrar;
import org.springframework.format.support.DefaultFormattingConversionService;
import org.springframework.util.ClassUtils;

/**
 * A job's parameters, declared as a record. Give it to {@code JobBuilder.validator}: bad parameters are then refused
 * before anything is stored, and a launch through the REST API converts each value to its declared type.
 *
 * <pre>{@code
 * record Day(LocalDate date, @DefaultValue("100") int chunk, @Nullable String branch) {}
 *
 * static final TypedParameters<Day> DAY = TypedParameters.of(Day.class);
 * }</pre>
 *
 * <p>A component is required unless it has Spring Boot's {@link DefaultValue} or JSpecify's {@link Nullable}. The
 * record's constructor refuses a value by throwing {@link IllegalArgumentException}. Parameters that the record does not
 * declare are allowed, unless one looks like a misspelling. They make no new run.
 *
 * @param <P> the record
 */
public class TypedParameters<P extends Record> implements JobParametersValidator {

    private static final ConversionService CONVERSIONS = conversions();

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");

    private final Class<P> type;
    private final Constructor<P> constructor;
    private final Consumer<P> check;

    /** The partitions of a run share one JobParameters, so a worker converts them once. */
    private volatile @Nullable Reading<P> lastReading;

    private record Reading<P>(JobParameters source, P value) {}

    private static final class DateParser implements Parser<Date> {

        @Override
        public Date parse(String text, Locale locale) {
            return Date.from(Instant.parse(text));
        }
    }

    /** It is not private, so that Spring can make a scoped proxy. */
    TypedParameters(Class<P> type, Consumer<P> check) {
        this.type = type;
        this.check = check;
        this.constructor = BeanUtils.getResolvableConstructor(type);
    }

    /** Declares parameters with the names and types of the record's components. */
    public static <P extends Record> TypedParameters<P> of(Class<P> type) {
        return new TypedParameters<>(type, parameters -> {});
    }

    /**
     * Returns a copy that also runs a check that needs more than the values, such as whether a file exists. The check
     * runs when a launch or a restart is validated, not in {@link #read}, and refuses by throwing
     * {@link IllegalArgumentException}.
     */
    public TypedParameters<P> checkedBy(Consumer<P> check) {
        return new TypedParameters<>(type, this.check.andThen(check));
    }

    /** Returns the record's class. */
    public Class<P> type() {
        return type;
    }

    /**
     * Tells whether the record has a component of this name.
     *
     * @hidden For Partita's own modules.
     */
    public boolean declares(String name) {
        return Stream.of(type.getRecordComponents())
                .anyMatch(component -> component.getName().equals(name));
    }

    /**
     * Returns the text of each component's {@link DefaultValue}, by the component's name.
     *
     * @hidden For Partita's own modules.
     */
    public Map<String, String> defaults() {
        Map<String, String> defaults = new HashMap<>();
        RecordComponent[] components = type.getRecordComponents();
        for (int i = 0; i < components.length; i++) {
            DefaultValue fallback = constructor.getParameters()[i].getAnnotation(DefaultValue.class);
            if (fallback != null) {
                defaults.put(components[i].getName(), String.join(",", fallback.value()));
            }
        }
        return defaults;
    }

    /**
     * Converts job parameters to the record.
     *
     * @throws IllegalArgumentException naming the parameter that is missing or wrong
     */
    @SuppressWarnings("ReferenceEquality") // JobParameters.equals compares names only
    public P read(JobParameters parameters) {
        Reading<P> reading = lastReading;
        if (reading == null || reading.source() != parameters) {
            reading = new Reading<>(parameters, convert(parameters));
            lastReading = reading;
        }
        return reading.value();
    }

    @Override
    public void validate(JobParameters parameters) throws InvalidJobParametersException {
        try {
            parameters.forEach(parameter -> refuseMisspelling(parameter.name()));
            check.accept(read(parameters));
        } catch (IllegalArgumentException e) {
            throw new InvalidJobParametersException(String.valueOf(e.getMessage()));
        }
    }

    private P convert(JobParameters parameters) {
        RecordComponent[] components = type.getRecordComponents();
        Map<String, String> defaults = defaults();
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            String name = components[i].getName();
            values[i] = valueOf(components[i], parameters.getParameter(name), defaults.get(name));
        }
        try {
            return BeanUtils.instantiateClass(constructor, values);
        } catch (BeanInstantiationException e) {
            throw new IllegalArgumentException(e.getMostSpecificCause().getMessage(), e);
        }
    }

    private static @Nullable Object valueOf(
            RecordComponent component, @Nullable JobParameter<?> given, @Nullable String fallback) {
        Object source = given != null ? given.value() : fallback;
        Object value;
        try {
            // Through text, so that 1.5 is refused as an int, not cut to 1.
            value = source == null || ClassUtils.isAssignableValue(component.getType(), source)
                    ? source
                    : parse(source.toString(), component.getType());
        } catch (ConversionException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    "Parameter '%s' is '%s', which is not a valid %s"
                            .formatted(component.getName(), source, describe(component.getType())),
                    e);
        }
        if (value == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            throw new IllegalArgumentException("Parameter '%s' is required".formatted(component.getName()));
        }
        return value;
    }

    /** Spring would read "1 2" as 12, and "#10" as 16. */
    private static @Nullable Object parse(String text, Class<?> type) {
        if (Number.class.isAssignableFrom(ClassUtils.resolvePrimitiveIfNecessary(type))
                && !text.isEmpty()
                && !DECIMAL.matcher(text.strip()).matches()) {
            throw new NumberFormatException("Not a decimal number");
        }
        return CONVERSIONS.convert(text, type);
    }

    /** Dates and times are in ISO form, as in Spring Batch's own parameters. */
    private static ConversionService conversions() {
        DefaultFormattingConversionService conversions = new DefaultFormattingConversionService();
        conversions.addParser(new DateParser());
        DateTimeFormatterRegistrar times = new DateTimeFormatterRegistrar();
        times.setUseIsoFormat(true);
        times.registerFormatters(conversions);
        return conversions;
    }

    private static String describe(Class<?> type) {
        return type == LocalDate.class ? "date in the form 2026-01-31" : type.getSimpleName();
    }

    private void refuseMisspelling(String name) {
        List<String> near = List.of(PropertyMatches.forField(name, type, 1).getPossibleMatches());
        if (!near.isEmpty() && !near.contains(name)) {
            throw new IllegalArgumentException(
                    "Unknown parameter '%s'. Did you mean '%s'?".formatted(name, near.get(0)));
        }
    }
}
