package dev.partita.jobs.csv;

import static java.util.Objects.requireNonNull;

import dev.partita.TypedParameters;
import dev.partita.partitioners.FileProgress;
import java.io.UncheckedIOException;
import java.util.List;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;

/** Lets a restart go on in a file that has been mended, from the checkpoints that the JobRepository has. */
record Resumption(JobRepository repository, AllowedFolders folders) {

    private static final String RESUMED = "csv.resumed";

    /** Tells whether the run's plan no longer fits the file, or the way in which it is to be read. */
    boolean needsNewPlan(TypedParameters<CsvImportParameters> declared) {
        List<JobExecution> executions =
                repository.getJobExecutions(step().getJobExecution().getJobInstance());
        if (executions.size() == 1) {
            return false;
        }
        CsvImportParameters parameters = declared.read(step().getJobExecution().getJobParameters());
        List<ExecutionContext> checkpoints = checkpoints();
        step().getExecutionContext().put(RESUMED, checkpoints.isEmpty() ? null : true);
        // Only a new plan checks the trailer, against the file as it is now.
        if (parameters.hasTrailer()) {
            return true;
        }
        if (executions.stream().anyMatch(earlier -> !parameters.readsLike(declared.read(earlier.getJobParameters())))
                && FileProgress.of(checkpoints).records() == 0) {
            return true;
        }
        try {
            return !FileProgress.of(checkpoints).fits(folders.resolve(parameters.file()));
        } catch (CsvImportException | UncheckedIOException | ItemStreamException notOnThisManager) {
            // The workers check the file too.
            return false;
        }
    }

    /** The step's own counts are those of its last plan alone. */
    long recordsOf(StepExecution completed) {
        return completed.getExecutionContext().containsKey(RESUMED)
                ? FileProgress.of(checkpoints()).records()
                : completed.getWriteCount();
    }

    /** Returns the contexts of all of the run's partitions that have been dispatched. */
    List<ExecutionContext> checkpoints() {
        return repository.getJobExecutions(step().getJobExecution().getJobInstance()).stream()
                .flatMap(job -> job.getStepExecutions().stream())
                .map(StepExecution::getExecutionContext)
                .filter(ImportPlan::isIn)
                .toList();
    }

    private static StepExecution step() {
        return requireNonNull(StepSynchronizationManager.getContext()).getStepExecution();
    }
}
