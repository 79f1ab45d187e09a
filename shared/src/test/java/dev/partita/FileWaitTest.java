package dev.partita;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.util.function.ThrowingSupplier;

/** When a file counts as whole. The step runs under stock Spring Batch here. */
class FileWaitTest {

    private static final Duration QUIET = Duration.ofMillis(400);

    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path inbox) {
        file = inbox.resolve("rates.csv");
    }

    @Test
    void aFileThatIsThereAtTheDeadlineMayFinishItsQuietTime() throws Exception {
        append();
        Instant began = Instant.now();

        assertThat(run(FileWait.untilQuietFor(QUIET)).getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(Instant.now()).isAfter(began.plus(QUIET));
    }

    @Test
    void aFileThatKeepsGrowingIsNotWhole() throws Exception {
        append();
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        var sending = sender.scheduleAtFixedRate(ThrowingSupplier.of(this::append)::get, 0, 20, TimeUnit.MILLISECONDS);
        try {
            assertThat(errorOf(FileWait.untilQuietFor(Duration.ofMinutes(1)))).contains(file + " to stop changing");
        } finally {
            sending.cancel(false);
            sender.shutdown();
            sender.awaitTermination(10, TimeUnit.SECONDS);
        }
    }

    @Test
    void aMissingFileIsNamed() throws Exception {
        assertThat(errorOf(FileWait.untilQuietFor(QUIET))).contains(file + " to arrive");
    }

    @Test
    void theMarkerOfAnEarlierDeliveryDoesNotCount() throws Exception {
        Path marker = Files.createFile(Path.of(file + ".done"));
        Files.setLastModifiedTime(marker, FileTime.from(Instant.now().minusSeconds(60)));
        append();

        assertThat(errorOf(FileWait.untilMarker(found -> marker))).contains("its marker " + marker);
    }

    @Test
    void aFileThatChangesDuringItsCheckIsNotWhole() throws Exception {
        append();

        assertThat(errorOf(FileWait.until(found -> Files.exists(append())))).contains("to pass its check");
    }

    @Test
    void theLastErrorOfACheckIsReported() throws Exception {
        append();

        assertThat(errorOf(FileWait.until(found -> Integer.parseInt(Files.readString(found)) > 0)))
                .contains("NumberFormatException");
    }

    private Path append() throws IOException {
        return Files.writeString(file, "row\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private String errorOf(FileWait until) throws JobInterruptedException {
        StepExecution step = run(until);
        assertThat(step.getStatus()).isEqualTo(BatchStatus.FAILED);
        return step.getFailureExceptions().get(0).getMessage();
    }

    private StepExecution run(FileWait until) throws JobInterruptedException {
        var repository = new ResourcelessJobRepository();
        var parameters = new JobParameters();
        JobExecution job = repository.createJobExecution(
                repository.createJobInstance("close", parameters), parameters, new ExecutionContext());
        StepExecution execution = repository.createStepExecution("await", job);
        FileWait.step("await", repository, given -> file, Duration.ZERO, until).execute(execution);
        return execution;
    }
}
