package dev.partita.internal.step;

import static java.util.Objects.requireNonNull;

import dev.partita.CurrentStep;
import dev.partita.FileWait;
import dev.partita.internal.background.Signal;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepTransactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/**
 * The work of a {@link FileWait} step. Its first call commits the deadline, and its second waits.
 *
 * @param condition completes "Waiting for the file F" while the file exists and is not whole
 */
public record FileWaitTasklet(
        Function<JobParameters, Path> path,
        Duration timeLimit,
        Duration quietTime,
        FileWait.Check check,
        Function<Path, String> condition)
        implements Tasklet {

    private static final String DEADLINE = "partita.deadline";

    /** Which start of the step the deadline belongs to. An interruption makes no new start. */
    private static final String DEADLINE_OF = "partita.deadlineOf";

    private static final Duration POLL = Duration.ofMillis(200);

    /** A check may read a large file, so the pause after it is this many times as long as it took. */
    private static final int PAUSE_FACTOR = 5;

    private record Stamp(@Nullable Object identity, long size, FileTime modified) {}

    /** Outside the step's transaction, a query gives its connection back at once. */
    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) throws JobExecutionException {
        return (RepeatStatus) requireNonNull(StepTransactions.outside(() -> advance(contribution.getStepExecution())));
    }

    private RepeatStatus advance(StepExecution step) throws JobExecutionException {
        ExecutionContext context = step.getExecutionContext();
        long start = step instanceof FencedStepExecution fenced ? fenced.owner().storedEndsOf(fenced) : step.getId();
        if (!Objects.equals(context.get(DEADLINE_OF), start)) {
            context.putLong(DEADLINE_OF, start);
            context.putString(DEADLINE, Instant.now().plus(timeLimit).toString());
            return RepeatStatus.CONTINUABLE;
        }
        Watch watch = new Watch(
                path.apply(step.getJobExecution().getJobParameters()), Instant.parse(context.getString(DEADLINE)));
        while (!step.isTerminateOnly() && !Thread.currentThread().isInterrupted()) {
            if (watch.findsWholeFile()) {
                return RepeatStatus.FINISHED;
            }
            new Signal().await(POLL);
        }
        return RepeatStatus.CONTINUABLE;
    }

    /** What one execution has seen of the file. A sender may set the file's own time, so the quiet time goes by this. */
    private final class Watch {

        private final Path file;
        private final Instant deadline;

        private @Nullable Stamp last;
        private long unchangedSince;
        private long nextCheck = System.nanoTime();
        private @Nullable Exception trouble;

        Watch(Path file, Instant deadline) {
            this.file = file;
            this.deadline = deadline;
        }

        /** Throws if it is too late. */
        boolean findsWholeFile() throws JobExecutionException {
            boolean overdue = !Instant.now().isBefore(deadline);
            Stamp previous = last;
            Stamp stamp = stamp();
            last = stamp;
            long now = System.nanoTime();
            if (!Objects.equals(stamp, previous)) {
                unchangedSince = now;
            }
            boolean quiet = stamp != null && now - unchangedSince >= quietTime.toNanos();
            if (quiet && (overdue || now - nextCheck >= 0) && passesCheck() && Objects.equals(stamp, stamp())) {
                return true;
            }
            String awaited = "the file %s %s".formatted(file, stamp == null ? "to arrive" : condition.apply(file));
            Instant shown = deadline.truncatedTo(ChronoUnit.SECONDS);
            // The file may have come in time while no manager was looking.
            boolean inQuietTime = stamp != null && !quiet && (previous == null || stamp.equals(previous));
            if (overdue && !inQuietTime) {
                throw new JobExecutionException(
                        "It waited for %s until its deadline, %s. Restart the run when the file is whole%s"
                                .formatted(awaited, shown, trouble == null ? "" : ". The last error: " + trouble));
            }
            CurrentStep.waitsFor("%s, until %s".formatted(awaited, shown));
            return false;
        }

        private boolean passesCheck() {
            long began = System.nanoTime();
            try {
                trouble = null;
                return check.isWhole(file);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            } catch (Exception e) {
                trouble = e;
                return false;
            } finally {
                long ended = System.nanoTime();
                nextCheck = ended + PAUSE_FACTOR * (ended - began);
            }
        }

        /** Returns null if there is no such file. A shared volume may be away for a while, so no error ends the wait. */
        private @Nullable Stamp stamp() {
            try {
                BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
                if (found.isDirectory()) {
                    throw new IOException(file + " is a folder");
                }
                return new Stamp(found.fileKey(), found.size(), found.lastModifiedTime());
            } catch (IOException e) {
                trouble = e instanceof NoSuchFileException ? null : e;
                return null;
            }
        }
    }
}
