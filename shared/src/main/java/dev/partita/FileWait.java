package dev.partita;

import dev.partita.internal.step.FileWaitTasklet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;

/**
 * Makes a step that waits for a file to arrive whole, and fails at a deadline. It holds no connection while it waits.
 *
 * <pre>{@code
 * FileWait.step("awaitRates", repository,
 *         parameters -> inbox.resolve("rates-" + parameters.getLocalDate("date") + ".csv"), Duration.ofHours(2));
 * }</pre>
 *
 * <p>An instance says how the step knows that the file is whole.
 */
public final class FileWait {

    /** Tells whether a file that exists is whole. It may read a database, and must not write. */
    @FunctionalInterface
    public interface Check {

        /** An exception means "not yet", since half a file may not parse. The last is reported at the deadline. */
        boolean isWhole(Path file) throws Exception;
    }

    private static final Duration USUAL_QUIET_TIME = Duration.ofSeconds(10);

    private final Duration quietTime;
    private final Check check;
    private final Function<Path, String> condition;

    private FileWait(Duration quietTime, Check check, Function<Path, String> condition) {
        this.quietTime = quietTime;
        this.check = check;
        this.condition = condition;
    }

    /** Returns a step for which the file is whole once it has not changed for ten seconds. */
    public static Step step(
            String name, JobRepository repository, Function<JobParameters, Path> file, Duration deadline) {
        return step(name, repository, file, deadline, untilQuietFor(USUAL_QUIET_TIME));
    }

    /**
     * Returns a step that completes when the file is whole.
     *
     * @param deadline counts from the step's start. It holds through a failover, and begins anew at a restart. A file that
     *     is there by then may still finish its quiet time
     */
    public static Step step(
            String name,
            JobRepository repository,
            Function<JobParameters, Path> file,
            Duration deadline,
            FileWait until) {
        if (deadline.isNegative()) {
            throw new IllegalArgumentException(
                    "The deadline of step '%s' is %s, but must not be negative".formatted(name, deadline));
        }
        return new StepBuilder(name, repository)
                .tasklet(
                        new FileWaitTasklet(file, deadline, until.quietTime, until.check, until.condition),
                        new ResourcelessTransactionManager())
                .build();
    }

    /** The file is whole once the step has seen it unchanged for this long. Choose more than its sender ever pauses. */
    public static FileWait untilQuietFor(Duration time) {
        if (time.isNegative() || time.isZero()) {
            throw new IllegalArgumentException("The quiet time is %s, but must be positive".formatted(time));
        }
        return new FileWait(time, file -> true, file -> "to stop changing");
    }

    /**
     * The file is whole once its marker exists. A marker that is older than the file is left from an earlier delivery,
     * and does not count.
     *
     * @param marker is given the file, and returns the path of its marker
     */
    public static FileWait untilMarker(UnaryOperator<Path> marker) {
        return new FileWait(
                Duration.ZERO,
                file -> Files.exists(marker.apply(file))
                        && Files.getLastModifiedTime(marker.apply(file)).compareTo(Files.getLastModifiedTime(file))
                                >= 0,
                file -> "to be followed by its marker " + marker.apply(file));
    }

    /** The file is whole once it passes the check, such as of its trailer, and has not changed during that. */
    public static FileWait until(Check check) {
        return new FileWait(Duration.ZERO, check, file -> "to pass its check");
    }
}
