package dev.partita;

import java.util.List;

/**
 * What makes a run of a job, and whether two may go on at once. Declare it as a bean on the managers. The settings
 * {@code partita.jobs.JOB.key} and {@code .one-at-a-time} override it.
 *
 * <pre>{@code
 * @Bean
 * RunRules closeRules() {
 *     return RunRules.of("close").keyedBy("date").oneAtATime();
 * }
 * }</pre>
 */
public final class RunRules {

    private final String job;
    private final List<String> key;
    private final boolean oneAtATime;

    private RunRules(String job, List<String> key, boolean oneAtATime) {
        this.job = job;
        this.key = key;
        this.oneAtATime = oneAtATime;
    }

    /** Returns rules for the job of this name, which change nothing yet. */
    public static RunRules of(String job) {
        return new RunRules(job, List.of(), false);
    }

    /**
     * Returns a copy that names the job's business key. A launch is refused if a run has had the same values for these
     * parameters, whatever else differs, and even if that run has been purged. Abandoning a run frees its key.
     */
    public RunRules keyedBy(String... parameters) {
        return new RunRules(job, List.of(parameters), oneAtATime);
    }

    /** Returns a copy under which a run waits until those that were launched or restarted before it have ended. */
    public RunRules oneAtATime() {
        return new RunRules(job, key, true);
    }

    /** Returns the job's name. */
    public String job() {
        return job;
    }

    /** Returns the parameters of the business key, or none. */
    public List<String> key() {
        return key;
    }

    /** Tells whether the job's runs take turns. */
    public boolean isOneAtATime() {
        return oneAtATime;
    }
}
