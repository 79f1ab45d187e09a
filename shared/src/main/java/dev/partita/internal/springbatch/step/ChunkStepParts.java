package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.listener.ChunkListener;
import org.springframework.batch.core.listener.ItemProcessListener;
import org.springframework.batch.core.listener.ItemReadListener;
import org.springframework.batch.core.listener.ItemWriteListener;
import org.springframework.batch.core.listener.SkipListener;
import org.springframework.batch.core.step.StepInterruptionPolicy;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.skip.SkipPolicy;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * The parts of a {@link ChunkOrientedStep}.
 *
 * @param tolerance null unless the step is fault-tolerant
 * @param executor processes a chunk's items in parallel, if the step has one
 */
record ChunkStepParts(
        int chunkSize,
        ItemReader<?> reader,
        ItemProcessor<Object, Object> processor,
        ItemWriter<Object> writer,
        List<ItemStream> streams,
        Listeners listeners,
        @Nullable Tolerance tolerance,
        @Nullable AsyncTaskExecutor executor,
        StepInterruptionPolicy interruption) {

    record Listeners(
            ChunkListener<Object, Object> chunk,
            ItemReadListener<Object> read,
            ItemProcessListener<Object, Object> process,
            ItemWriteListener<Object> write,
            SkipListener<Object, Object> skip) {}

    /** @param processorIsTransactional if so, a scan processes its items again, even if that was not seen to write */
    record Tolerance(
            RetryPolicy retries, RetryListener retryListener, SkipPolicy skips, boolean processorIsTransactional) {}

    static ChunkStepParts of(ChunkOrientedStep<?, ?> step) {
        return new ChunkStepParts(
                PrivateMember.CHUNK_SIZE.get(step),
                PrivateMember.CHUNK_READER.get(step),
                PrivateMember.CHUNK_PROCESSOR.get(step),
                PrivateMember.CHUNK_WRITER.get(step),
                List.copyOf(JobStructure.streamsOf(PrivateMember.CHUNK_STREAM.get(step))),
                new Listeners(
                        PrivateMember.CHUNK_LISTENER.get(step),
                        PrivateMember.READ_LISTENER.get(step),
                        PrivateMember.PROCESS_LISTENER.get(step),
                        PrivateMember.WRITE_LISTENER.get(step),
                        PrivateMember.SKIP_LISTENER.get(step)),
                PrivateMember.FAULT_TOLERANT.isTrue(step) ? toleranceOf(step) : null,
                (AsyncTaskExecutor) PrivateMember.CHUNK_EXECUTOR.getOrNull(step),
                PrivateMember.INTERRUPTION_POLICY.get(step));
    }

    List<Object> components() {
        List<Object> components = new ArrayList<>(List.of(reader, processor, writer));
        components.addAll(streams);
        return components;
    }

    private static Tolerance toleranceOf(ChunkOrientedStep<?, ?> step) {
        return new Tolerance(
                PrivateMember.RETRY_POLICY.get(step),
                PrivateMember.RETRY_LISTENER.get(step),
                PrivateMember.SKIP_POLICY.get(step),
                !PrivateMember.PROCESSOR_TRANSACTIONAL.isIn(step)
                        || PrivateMember.PROCESSOR_TRANSACTIONAL.isTrue(step));
    }
}
