package dev.partita.manager.internal.run;

import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.Failure;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;

/** How a run ends, given how its job execution did. */
public record RunEnd(
        BatchStatus status,
        @Nullable String result,
        @Nullable String error) {

    /** The key in the job's context under which a step leaves the run's result, as JSON. */
    public static final String RESULT = "partita.result";

    /**
     * Also prepares the execution to be stored: gives it an end time and a final status, and an exit status that the database takes.
     */
    static RunEnd of(JobExecution job, Encoding encoding) {
        switch (job.getStatus()) {
            case STOPPING -> job.setStatus(BatchStatus.STOPPED);
            case STARTING, STARTED, UNKNOWN -> {
                job.setStatus(BatchStatus.FAILED);
                job.setExitStatus(job.getExitStatus().replaceExitCode(ExitStatus.FAILED.getExitCode()));
            }
            default -> {}
        }
        if (job.getEndTime() == null) {
            job.setEndTime(LocalDateTime.now(ZoneId.systemDefault()));
        }
        job.setExitStatus(storable(job.getExitStatus(), encoding));
        return switch (job.getStatus()) {
            case COMPLETED ->
                new RunEnd(
                        BatchStatus.COMPLETED,
                        (String) job.getExecutionContext().get(RESULT),
                        null);
            case STOPPED -> new RunEnd(BatchStatus.STOPPED, null, null);
            default -> new RunEnd(BatchStatus.FAILED, null, errorOf(job));
        };
    }

    static ExitStatus storable(ExitStatus exit, Encoding encoding) {
        return new ExitStatus(
                Failure.storable(exit.getExitCode(), Failure.MAX_EXIT_TEXT),
                encoding.storable(exit.getExitDescription(), Failure.MAX_EXIT_TEXT),
                exit.getExitException());
    }

    private static String errorOf(JobExecution job) {
        Stream<Throwable> ofSteps = job.getStepExecutions().stream()
                .sorted(Comparator.comparingLong(StepExecution::getId).reversed())
                .flatMap(step -> step.getFailureExceptions().stream());
        String description = job.getExitStatus().getExitDescription();
        return Stream.concat(job.getFailureExceptions().stream(), ofSteps)
                .findFirst()
                .map(failure -> Failure.of(failure).summary())
                .orElse(
                        description.isBlank()
                                ? "The job ended as " + job.getExitStatus().getExitCode()
                                : description);
    }
}
