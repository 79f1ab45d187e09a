package dev.partita.jobs.csv;

import static java.util.Objects.requireNonNull;

import dev.partita.StragglerSplitter;
import dev.partita.TypedParameters;
import dev.partita.partitioners.FileRangePartitioner;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Splits a range of an import that has asked for it. Each part gets the import's plan. */
record RangeSplitter(TypedParameters<CsvImportParameters> parameters) implements StragglerSplitter {

    @Override
    public long left(ExecutionContext checkpoint) {
        StepExecution step =
                requireNonNull(StepSynchronizationManager.getContext()).getStepExecution();
        return parameters.read(step.getJobExecution().getJobParameters()).split()
                ? rangesOf(ImportPlan.from(checkpoint)).left(checkpoint)
                : 0;
    }

    @Override
    public Optional<Split> split(ExecutionContext checkpoint, int parts) {
        ImportPlan plan = ImportPlan.from(checkpoint);
        Optional<Split> split = rangesOf(plan).split(checkpoint, parts);
        split.ifPresent(cut ->
                Stream.concat(Stream.of(cut.done()), cut.remainder().stream()).forEach(plan::store));
        return split;
    }

    private static FileRangePartitioner rangesOf(ImportPlan plan) {
        return FileRangePartitioner.csv(
                plan.file(), plan.header().delimiter(), plan.header().line() - 1);
    }
}
