package dev.partita;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * What makes a run of a job, what it waits for, when one is late, and what of it is secret. Declare it as a bean on the managers. The settings
 * under {@code partita.jobs.JOB} override it.
 *
 * <pre>{@code
 * @Bean
 * RunRules closeRules() {
 *     return RunRules.of("close").keyedBy("date").oneAtATime();
 * }
 * }</pre>
 */
public final class RunRules {

    /**
     * What a job declares about its business day.
     *
     * @param parameter null if the job has no day
     * @param needs each as {@code job} or {@code job:month}
     * @hidden For Partita's own modules.
     */
    public record Day(@Nullable String parameter, @Nullable String calendar, boolean inOrder, List<String> needs) {
        public static final Day NONE = new Day(null, null, true, List.of());
    }

    private final String job;
    private final List<String> key;
    private final boolean oneAtATime;
    private final @Nullable Duration deadline;
    private final List<String> secrets;
    private final Map<String, Function<String, Path>> files;
    private final List<String> fixed;
    private final Day day;

    private RunRules(
            String job,
            List<String> key,
            boolean oneAtATime,
            @Nullable Duration deadline,
            List<String> secrets,
            Map<String, Function<String, Path>> files,
            List<String> fixed,
            Day day) {
        this.job = job;
        this.key = key;
        this.oneAtATime = oneAtATime;
        this.deadline = deadline;
        this.secrets = secrets;
        this.files = files;
        this.fixed = fixed;
        this.day = day;
    }

    /** Returns rules for the job of this name, which change nothing yet. */
    public static RunRules of(String job) {
        return new RunRules(job, List.of(), false, null, List.of(), Map.of(), List.of(), Day.NONE);
    }

    /**
     * Returns a copy that names the job's business key, in place of all identifying parameters.
     * A launch is refused if a run has had the same values for these
     * parameters, whatever else differs, and even if that run has been purged. Abandoning a run frees its key.
     */
    public RunRules keyedBy(String... parameters) {
        return new RunRules(job, List.of(parameters), oneAtATime, deadline, secrets, files, fixed, day);
    }

    /**
     * Returns a copy under which a parameter of the key stands for the content of the file that it names. So the same
     * content is the same run under any path. Other content under a run's path is a new run, unless that run is going, or
     * has failed or stopped after a commit: its file has then been mended, and it is to be restarted.
     *
     * @param file finds the file on a manager, or throws {@link IllegalArgumentException}. Without a file, paths are compared
     */
    public RunRules comparingContentOf(String parameter, Function<String, Path> file) {
        Map<String, Function<String, Path>> more = new HashMap<>(files);
        more.put(parameter, file);
        return new RunRules(job, key, oneAtATime, deadline, secrets, Map.copyOf(more), fixed, day);
    }

    /** Returns a copy under which these parameters can be corrected only until any step of the run has committed. */
    public RunRules fixedOnceCommitted(String... parameters) {
        return new RunRules(job, key, oneAtATime, deadline, secrets, files, List.of(parameters), day);
    }

    /** Returns a copy under which a run waits until those that were launched or restarted before it have ended. */
    public RunRules oneAtATime() {
        return new RunRules(job, key, true, deadline, secrets, files, fixed, day);
    }

    /** Returns a copy under which a run is late if it has not completed so long after its first launch. */
    public RunRules lateAfter(Duration deadline) {
        Assert.isTrue(
                deadline.toMillis() > 0 && deadline.toDays() <= 366,
                "The deadline of job '%s' is %s, but must be from 1 ms to 366 days".formatted(job, deadline));
        return new RunRules(job, key, oneAtATime, deadline, secrets, files, fixed, day);
    }

    /** Returns a copy that has these parameters masked wherever Partita shows them. Usual names, such as {@code password}, need no marking. */
    public RunRules secret(String... parameters) {
        return new RunRules(job, key, oneAtATime, deadline, List.of(parameters), files, fixed, day);
    }

    /**
     * Returns a copy under which this parameter is the run's business day, and the job's key. A day waits until the job's
     * earlier days have completed, or an operator has passed over them. Every date is a business day.
     */
    public RunRules day(String parameter) {
        return with(new Day(parameter, null, day.inOrder(), day.needs()));
    }

    /** Like {@link #day(String)}, for a job that runs only on the business days of the {@link BusinessCalendar} of this name. */
    public RunRules day(String parameter, String calendar) {
        return with(new Day(parameter, calendar, day.inOrder(), day.needs()));
    }

    /** Returns a copy under which a day neither waits for the job's earlier days, nor becomes stale when one is redone. */
    public RunRules inAnyOrder() {
        return with(new Day(day.parameter(), day.calendar(), false, day.needs()));
    }

    /**
     * Returns a copy under which a day also waits for other jobs' days.
     *
     * @param jobs {@code load} for the same day of that job, or {@code close:month} for all of its business days in the month
     */
    public RunRules needs(String... jobs) {
        return with(new Day(
                day.parameter(),
                day.calendar(),
                day.inOrder(),
                Stream.concat(day.needs().stream(), Stream.of(jobs)).toList()));
    }

    private RunRules with(Day other) {
        return new RunRules(job, key, oneAtATime, deadline, secrets, files, fixed, other);
    }

    /**
     * Returns what has been declared about the job's day.
     *
     * @hidden For Partita's own modules.
     */
    public Day declaredDay() {
        return day;
    }

    /**
     * Returns how long a run may take before it is late, or null.
     *
     * @hidden For Partita's own modules.
     */
    public @Nullable Duration deadline() {
        return deadline;
    }

    /**
     * Returns the names of the secret parameters.
     *
     * @hidden For Partita's own modules.
     */
    public List<String> secretParameters() {
        return secrets;
    }

    /**
     * Returns the job's name.
     *
     * @hidden For Partita's own modules.
     */
    public String job() {
        return job;
    }

    /**
     * Returns the parameters of the business key, or none.
     *
     * @hidden For Partita's own modules.
     */
    public List<String> key() {
        return key;
    }

    /**
     * Returns how to find the file of each parameter whose content is compared.
     *
     * @hidden For Partita's own modules.
     */
    public Map<String, Function<String, Path>> files() {
        return files;
    }

    /**
     * Returns the parameters that cannot be corrected after a commit.
     *
     * @hidden For Partita's own modules.
     */
    public List<String> fixedParameters() {
        return fixed;
    }

    /**
     * Tells whether the job's runs take turns.
     *
     * @hidden For Partita's own modules.
     */
    public boolean isOneAtATime() {
        return oneAtATime;
    }
}
