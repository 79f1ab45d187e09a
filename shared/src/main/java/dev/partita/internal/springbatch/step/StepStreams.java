package dev.partita.internal.springbatch.step;

import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.PrivateFields;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.item.ChunkMonitor;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.file.MultiResourceItemWriter;
import org.springframework.batch.infrastructure.item.file.ResourceAwareItemWriterItemStream;
import org.springframework.batch.infrastructure.item.support.AbstractFileItemWriter;
import org.springframework.batch.infrastructure.item.support.CompositeItemStream;
import org.springframework.batch.infrastructure.item.support.CompositeItemWriter;
import org.springframework.core.io.Resource;

/**
 * Stands in for a step's streams. When a step resumes after its last commit, its input is not opened again, because a
 * listener may have moved it. Its other streams are, because closing them may be what completes their output.
 */
@SuppressWarnings("removal")
final class StepStreams extends CompositeItemStream {

    private static final Logger log = LoggerFactory.getLogger(StepStreams.class);

    private final CompositeItemStream original;
    private final List<ItemStream> streams;
    private final Supplier<ChunkLoop> loops;

    @SuppressWarnings("unchecked")
    private StepStreams(CompositeItemStream original, Supplier<ChunkLoop> loops) {
        this.original = original;
        this.streams = PrivateFields.get(original, "streams", List.class);
        this.loops = loops;
    }

    static void installIn(Step step, String field, Supplier<ChunkLoop> loops) {
        PrivateFields.set(
                step, field, new StepStreams(PrivateFields.get(step, field, CompositeItemStream.class), loops));
    }

    @Override
    public void register(ItemStream stream) {
        original.register(stream);
    }

    @Override
    public void open(ExecutionContext context) {
        FencedStepExecution execution = FencedStepExecution.current();
        if (execution == null) {
            original.open(context);
            return;
        }
        StepProgress progress = execution.progress(loops);
        progress.opens(this);

        if (progress.finishedEarlier()) {
            streams.stream()
                    .filter(StepStreams::mayWriteOnClose)
                    .forEach(stream -> progress.files().open(stream, context));
            return;
        }
        for (ItemStream stream : streams) {
            if (isReader(stream)) {
                stream.open(context);
            } else {
                progress.files().open(stream, context);
            }
        }
        // Opening may have created a file, which the next execution must know to be its own.
        boolean mayHaveCreated =
                streams.stream().anyMatch(stream -> !isReader(stream) || progress.loop() instanceof TaskletLoop);
        if (mayHaveCreated && !progress.isAwaitingCheckpoint()) {
            update(context);
            execution.store().streamsOpened(execution);
        }
    }

    @Override
    public void update(ExecutionContext context) {
        StepProgress progress = StepProgress.current();
        if (progress == null) {
            original.update(context);
            return;
        }
        progress.beforeStreamsUpdate();
        if (progress.finishedEarlier()) {
            return;
        }
        boolean scanning = progress.scan().isUnderWay();
        for (ItemStream stream : streams) {
            if (!isReader(stream)) {
                stream.update(context);
            } else if (!scanning) {
                progress.updateReader(stream, context);
            }
        }
        if (!scanning) {
            progress.scan().readerPositionSaved();
        }
    }

    @Override
    public void close() {
        FencedStepExecution execution = FencedStepExecution.current();
        StepProgress progress = execution == null ? null : execution.progress();
        if (execution == null || progress == null) {
            original.close();
            return;
        }
        try {
            closeAll(execution, progress);
        } catch (RuntimeException e) {
            execution.store().cutOffIfOutage(execution.explain(e));
            throw e;
        } finally {
            execution.store().streamsClosed(execution);
        }
    }

    private void closeAll(FencedStepExecution execution, StepProgress progress) {
        try {
            progress.files().close(progress.finishedEarlier() ? this::closeAfterLastCommit : original::close);
        } finally {
            BusinessTransactions business = execution.business();
            if (business != null) {
                business.close();
            }
        }
    }

    /** A reader is closed although it was not opened, in case closing is what archives its input. */
    private void closeAfterLastCommit() {
        for (ItemStream stream : streams) {
            try {
                if (isReader(stream)) {
                    stream.close();
                }
            } catch (RuntimeException e) {
                log.debug("A reader that was not opened again could not be closed", e);
            }
        }
        new CompositeItemStream(
                        streams.stream().filter(stream -> !isReader(stream)).toList())
                .close();
    }

    /** Tells whether a reader would save another position than the one in the context. */
    boolean readerIsAheadOf(ExecutionContext context) {
        ExecutionContext trial = new ExecutionContext(context);
        streams.stream()
                .filter(StepStreams::isReader)
                .map(reader ->
                        reader instanceof ChunkMonitor ? PrivateFields.get(reader, "stream", ItemStream.class) : reader)
                .forEach(reader -> reader.update(trial));
        return !trial.equals(context);
    }

    boolean hasOutputThatMayNotResume() {
        return streams.stream().filter(stream -> !isReader(stream)).anyMatch(StepStreams::mayNotResume);
    }

    /** Only Spring Batch's own file writers are known to go on where they were, if they save their state. */
    private static boolean mayNotResume(Object writer) {
        Object target = JobStructure.withoutProxies(writer);
        if (target instanceof CompositeItemWriter<?>) {
            List<?> delegates = PrivateFields.get(target, "delegates", List.class);
            return delegates.stream().anyMatch(StepStreams::mayNotResume);
        }
        boolean file =
                target instanceof ResourceAwareItemWriterItemStream<?> || target instanceof MultiResourceItemWriter<?>;
        boolean resumes = file
                && PrivateFields.exists(target, "saveState")
                && PrivateFields.get(target, "saveState", Boolean.class);
        return target instanceof ItemStream && !resumes;
    }

    /** The deprecated builder puts a fault-tolerant step's readers inside a ChunkMonitor. */
    private static boolean isReader(ItemStream stream) {
        return (stream instanceof ItemReader<?> && !(stream instanceof ItemWriter<?>))
                || stream instanceof ChunkMonitor;
    }

    /** A file without a footer was complete at the last commit, so it is left alone if it could not be resumed. */
    private static boolean mayWriteOnClose(ItemStream stream) {
        if (JobStructure.withoutProxies(stream) instanceof AbstractFileItemWriter<?> file
                && PrivateFields.getOrNull(file, "footerCallback") == null) {
            return PrivateFields.get(file, "saveState", Boolean.class)
                    && PrivateFields.get(file, "resource", Resource.class).exists();
        }
        return !isReader(stream);
    }
}
