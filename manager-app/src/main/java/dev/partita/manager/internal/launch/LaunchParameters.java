package dev.partita.manager.internal.launch;

import dev.partita.TypedParameters;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Map;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.InvalidJobParametersException;
import org.springframework.batch.core.job.parameters.JobParameter;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.job.parameters.JobParametersIncrementer;
import org.springframework.batch.core.job.parameters.JobParametersValidator;
import org.springframework.beans.DirectFieldAccessor;

/** Turns the values of a launch request into checked job parameters. */
final class LaunchParameters {

    private static final int MAX_PARAMETERS = 100;

    /** The widths of Spring Batch's columns. */
    private static final int MAX_NAME = 100;

    private static final int MAX_VALUE = 2_500;

    private LaunchParameters() {}

    static JobParameters of(Job job, Map<String, ?> values, BatchRepository repository) {
        return of(job, job.getJobParametersValidator(), values, repository);
    }

    /**
     * Checks parameters for a later launch. It skips the extra checks of typed parameters, because a file that they
     * name, for example, need not exist yet.
     */
    static void checkForLaterLaunch(Job job, Map<String, ?> values, BatchRepository repository) {
        JobParametersValidator validator = job.getJobParametersValidator();
        of(
                job,
                validator instanceof TypedParameters<?> typed ? TypedParameters.of(typed.type()) : validator,
                values,
                repository);
    }

    private static JobParameters of(
            Job job, JobParametersValidator validator, Map<String, ?> values, BatchRepository repository) {
        if (values.size() > MAX_PARAMETERS) {
            throw Refusal.invalid("There are %d parameters; the limit is %d".formatted(values.size(), MAX_PARAMETERS));
        }
        TypedParameters<?> typed = validator instanceof TypedParameters<?> declared ? declared : null;
        JobParametersBuilder given = new JobParametersBuilder();
        values.forEach((name, value) -> {
            if (value != null) {
                given.addJobParameter(parameter(name, checked(name, value, typed != null)));
            }
        });
        JobParameters parameters = values.isEmpty() ? nextOf(job, repository) : given.toJobParameters();
        try {
            validator.validate(parameters);
        } catch (InvalidJobParametersException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
        return typed == null ? parameters : asDeclared(parameters, typed.read(parameters));
    }

    /** An incrementer is asked only when no parameters are given, since it would replace them. */
    private static JobParameters nextOf(Job job, BatchRepository repository) {
        JobParametersIncrementer incrementer = job.getJobParametersIncrementer();
        if (incrementer == null) {
            return new JobParameters();
        }
        JobInstance last = repository.plain().getLastJobInstance(job.getName());
        JobExecution execution =
                last == null ? null : repository.jobExecutions().getLastJobExecution(last);
        return incrementer.getNext(execution == null ? new JobParameters() : execution.getJobParameters());
    }

    private static Object checked(String name, Object value, boolean typed) {
        if (name.isBlank() || name.length() > MAX_NAME || name.indexOf(0) >= 0) {
            throw Refusal.invalid("A parameter's name must have 1 to %d characters, and no NUL".formatted(MAX_NAME));
        }
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw Refusal.invalid("Parameter '%s' must be a string, a number or a boolean".formatted(name));
        }
        if (value.toString().length() > MAX_VALUE || value.toString().indexOf(0) >= 0) {
            throw Refusal.invalid("Parameter '%s' has a NUL or more than %d characters".formatted(name, MAX_VALUE));
        }
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof BigDecimal number && !typed ? Double.valueOf(number.doubleValue()) : value;
    }

    /** Gives each parameter its declared type, so that 4 and "4" name the same job instance. */
    private static JobParameters asDeclared(JobParameters given, Record values) {
        JobParametersBuilder converted = new JobParametersBuilder(given);
        DirectFieldAccessor fields = new DirectFieldAccessor(values);
        for (RecordComponent component : values.getClass().getRecordComponents()) {
            Object value = given.getParameter(component.getName()) == null
                    ? null
                    : fields.getPropertyValue(component.getName());
            if (value instanceof Number
                    || value instanceof Boolean
                    || value instanceof Temporal
                    || value instanceof String) {
                converted.addJobParameter(parameter(component.getName(), value));
            }
        }
        return converted.toJobParameters();
    }

    @SuppressWarnings("unchecked")
    private static <T> JobParameter<T> parameter(String name, T value) {
        return new JobParameter<>(name, value, (Class<T>) value.getClass());
    }
}
