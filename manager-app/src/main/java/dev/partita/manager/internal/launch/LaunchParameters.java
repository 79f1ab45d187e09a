package dev.partita.manager.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.partita.TypedParameters;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.InvalidJobParametersException;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.job.parameters.JobParametersIncrementer;
import org.springframework.batch.core.job.parameters.JobParametersValidator;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.DefaultConversionService;

/** Turns the values of a launch request into checked job parameters. */
public final class LaunchParameters {

    private static final int MAX_PARAMETERS = 100;

    /** The widths of Spring Batch's columns. */
    private static final int MAX_NAME = 100;

    private static final int MAX_VALUE = 2_500;

    private static final ConversionService CONVERSIONS = DefaultConversionService.getSharedInstance();

    private LaunchParameters() {}

    /** Returns the values as parameters that all identify the run. They have yet to be checked against the job. */
    public static JobParameters fromJson(Job job, Map<String, ?> values) {
        return fromJson(values, typedOf(job) != null);
    }

    /** A correction gets the class of the value that it replaces, so until then a fraction stays as it was given. */
    public static JobParameters correctionsFromJson(Map<String, ?> values) {
        return fromJson(values, true);
    }

    private static JobParameters fromJson(Map<String, ?> values, boolean keepsFractions) {
        JobParametersBuilder given = new JobParametersBuilder();
        values.forEach((name, value) -> {
            if (value != null) {
                given.addJobParameter(parameter(name, fromJson(name, value, keepsFractions), true));
            }
        });
        return given.toJobParameters();
    }

    /** Returns the parameter with a new value. Without a record to say otherwise, that keeps the class of the old one. */
    static JobParameter<?> like(JobParameter<?> old, Object value, boolean typed) {
        // Spring would read "1 2" as 12, and "#10" as 16.
        if (Number.class.isAssignableFrom(old.type())
                && !value.toString().strip().matches("[\\d.eE+-]+")) {
            throw notValid(old, value);
        }
        try {
            Object converted = typed || old.type().isInstance(value)
                    ? value
                    : requireNonNull(CONVERSIONS.convert(value.toString(), old.type()));
            return parameter(old.name(), requireExact(old.name(), value, converted), old.identifying());
        } catch (ConversionException e) {
            throw notValid(old, value);
        }
    }

    private static Refusal notValid(JobParameter<?> old, Object value) {
        return Refusal.invalid("Parameter '%s' is '%s', which is not a valid %s"
                .formatted(old.name(), value, old.type().getSimpleName()));
    }

    static @Nullable TypedParameters<?> typedOf(Job job) {
        return job.getJobParametersValidator() instanceof TypedParameters<?> typed ? typed : null;
    }

    /**
     * Checks parameters for a later launch. It skips the extra checks of typed parameters, because a file that they
     * name, for example, need not exist yet.
     */
    public static void checkForLaterLaunch(Job job, Map<String, ?> values) {
        JobParametersValidator validator = job.getJobParametersValidator();
        checked(
                validator instanceof TypedParameters<?> typed ? TypedParameters.of(typed.type()) : validator,
                fromJson(job, values));
    }

    /** Returns the parameters with their declared types, if the validator accepts them. */
    static JobParameters checked(JobParametersValidator validator, JobParameters parameters) {
        int count = parameters.parameters().size();
        if (count > MAX_PARAMETERS) {
            throw Refusal.invalid("There are %d parameters; the limit is %d".formatted(count, MAX_PARAMETERS));
        }
        parameters.forEach(
                parameter -> requireStorable(parameter.name(), parameter.value().toString()));
        try {
            validator.validate(parameters);
        } catch (InvalidJobParametersException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
        return validator instanceof TypedParameters<?> typed ? asDeclared(parameters, typed) : parameters;
    }

    /** An incrementer is asked only when no parameters are given, since it would replace them. */
    static JobParameters nextOf(Job job, BatchRepository repository) {
        JobParametersIncrementer incrementer = job.getJobParametersIncrementer();
        if (incrementer == null) {
            return new JobParameters();
        }
        JobInstance last = repository.plain().getLastJobInstance(job.getName());
        JobExecution execution =
                last == null ? null : repository.jobExecutions().getLastJobExecution(last);
        return incrementer.getNext(execution == null ? new JobParameters() : execution.getJobParameters());
    }

    private static void requireStorable(String name, String value) {
        if (name.isBlank() || name.length() > MAX_NAME || name.indexOf(0) >= 0) {
            throw Refusal.invalid("A parameter's name must have 1 to %d characters, and no NUL".formatted(MAX_NAME));
        }
        if (value.length() > MAX_VALUE || value.indexOf(0) >= 0) {
            throw Refusal.invalid("Parameter '%s' has a NUL or more than %d characters".formatted(name, MAX_VALUE));
        }
    }

    private static Object fromJson(String name, Object value, boolean keepsFractions) {
        requireStorable(name, value.toString());
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw Refusal.invalid("Parameter '%s' must be a string, a number or a boolean".formatted(name));
        }
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof BigDecimal number && !keepsFractions
                ? requireExact(name, number, number.doubleValue())
                : value;
    }

    private static Object requireExact(String name, Object given, Object converted) {
        if ((converted instanceof Double || converted instanceof Float) && !isSameNumber(given, converted)) {
            throw Refusal.invalid(
                    "Parameter '%s' is %s, which as a %s would become %s. Declare it as a BigDecimal, or launch the job with it as a string"
                            .formatted(name, given, converted.getClass().getSimpleName(), converted));
        }
        return converted;
    }

    private static boolean isSameNumber(Object one, Object other) {
        try {
            return one.equals(other)
                    || new BigDecimal(one.toString().strip()).compareTo(new BigDecimal(other.toString())) == 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static JobParameters asDeclared(JobParameters given, TypedParameters<?> typed) {
        JobParametersBuilder converted = new JobParametersBuilder(given);
        ParameterValues.declaredValues(given, typed).forEach((name, value) -> {
            JobParameter<?> parameter = given.getParameter(name);
            if (parameter != null
                    && (value instanceof Number
                            || value instanceof Boolean
                            || value instanceof Temporal
                            || value instanceof String)) {
                converted.addJobParameter(parameter(name, value, parameter.identifying()));
            }
        });
        return converted.toJobParameters();
    }

    @SuppressWarnings("unchecked")
    static <T> JobParameter<T> parameter(String name, T value, boolean identifying) {
        return new JobParameter<>(name, value, (Class<T>) value.getClass(), identifying);
    }
}
