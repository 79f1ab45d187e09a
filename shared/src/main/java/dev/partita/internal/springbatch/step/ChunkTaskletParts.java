package dev.partita.internal.springbatch.step;

import dev.partita.internal.model.Reject.Phase;
import dev.partita.internal.model.Skip;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.JobStructure;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.item.ChunkMonitor;
import org.springframework.batch.core.step.item.ChunkOrientedTasklet;
import org.springframework.batch.core.step.item.ChunkProcessor;
import org.springframework.batch.core.step.item.FaultTolerantChunkProvider;
import org.springframework.batch.core.step.item.SimpleChunkProcessor;
import org.springframework.batch.core.step.item.SimpleChunkProvider;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.repeat.RepeatOperations;

/** The parts of the tasklet that Spring Batch's deprecated chunk builder makes. Its retries are real rollbacks already. */
@SuppressWarnings("removal")
record ChunkTaskletParts(
        ItemReader<?> reader, SimpleChunkProvider<?> provider, ChunkProcessor<Object> processor, boolean buffering) {

    static final String SCAN_OFFSET_KEY = new ChunkMonitor().getExecutionContextKey("OFFSET");

    /** Returns null for any other tasklet. */
    static @Nullable ChunkTaskletParts of(Tasklet tasklet) {
        if (!(tasklet instanceof ChunkOrientedTasklet<?>
                && PrivateMember.TASKLET_PROVIDER.getOrNull(tasklet) instanceof SimpleChunkProvider<?> provider)) {
            return null;
        }
        ChunkProcessor<Object> processor = PrivateMember.TASKLET_PROCESSOR.get(tasklet);
        if (processor instanceof SimpleChunkProcessor<?, ?> stock) {
            ChunkTaskletListener.installIn(stock);
        }
        return new ChunkTaskletParts(
                PrivateMember.PROVIDER_READER.get(provider),
                provider,
                processor,
                PrivateMember.TASKLET_BUFFERING.isTrue(tasklet));
    }

    /** The builder puts a fault-tolerant step's readers inside a ChunkMonitor, whose work the StepReader does. */
    static Stream<ItemStream> withoutMonitor(ItemStream stream) {
        return stream instanceof ChunkMonitor
                ? JobStructure.streamsOf(PrivateMember.MONITOR_STREAM.get(stream)).stream()
                : Stream.of(stream);
    }

    /** Returns the items that the tasklet keeps while it needs more than one transaction for a chunk. */
    static List<?> unwrittenIn(ChunkContext context) {
        if (!(context.getAttribute("INPUTS") instanceof Chunk<?> inputs)) {
            return List.of();
        }
        // The skip listeners have just heard of these read errors, and would hear of them again for each item.
        PrivateMember.CHUNK_ERRORS.<List<?>>get(inputs).clear();
        return inputs.getItems();
    }

    /** Gives the skips in writing their items, unless a writer has skipped some by itself. */
    static void addItems(List<Skip> skips, List<Object> unwritable) {
        if (!unwritable.isEmpty()
                && skips.stream().filter(skip -> skip.phase() == Phase.WRITE).count() == unwritable.size()) {
            Iterator<Object> items = unwritable.iterator();
            skips.replaceAll(
                    skip -> skip.phase() == Phase.WRITE ? new Skip(Phase.WRITE, items.next(), skip.cause()) : skip);
        }
        unwritable.clear();
    }

    boolean maySkip() {
        return provider instanceof FaultTolerantChunkProvider<?>;
    }

    List<Object> components() {
        return processor instanceof SimpleChunkProcessor<?, ?>
                ? Stream.of(
                                reader,
                                PrivateMember.PROCESSOR_PROCESSOR.getOrNull(processor),
                                PrivateMember.PROCESSOR_WRITER.getOrNull(processor))
                        .filter(Objects::nonNull)
                        .toList()
                : List.of(reader, processor);
    }

    /**
     * Returns an equivalent tasklet that reads from the given reader.
     *
     * @param beforeProcessing is called in each transaction, before its items are processed and written
     * @param dropped is given the items that are filtered or skipped
     * @param unwritable is given those of them that a scan has skipped, in order
     */
    Tasklet reading(
            ItemReader<Object> items, Runnable beforeProcessing, List<Object> dropped, List<Object> unwritable) {
        RepeatOperations untilFull = PrivateMember.PROVIDER_LOOP.get(provider);
        SimpleChunkProvider<Object> copy;
        if (maySkip()) {
            var tolerant = new FaultTolerantChunkProvider<>(items, untilFull);
            tolerant.setSkipPolicy(PrivateMember.PROVIDER_SKIP_POLICY.get(provider));
            tolerant.setMaxSkipsOnRead(PrivateMember.PROVIDER_MAX_SKIPS.get(provider));
            // Its setter needs Spring Retry, which Partita does not depend on.
            PrivateMember.PROVIDER_ROLLBACKS.set(tolerant, PrivateMember.PROVIDER_ROLLBACKS.getOrNull(provider));
            copy = tolerant;
            // The processor keeps a count for each thread in the monitor, which warns if it finds none.
            new ChunkMonitor().resetOffset();
        } else {
            copy = new SimpleChunkProvider<>(items, untilFull);
        }
        copy.setMeterRegistry(PrivateMember.PROVIDER_METERS.get(provider));
        copy.registerListener(PrivateMember.PROVIDER_LISTENER.get(provider));
        ChunkTaskletListener.installBy(copy::registerListener);
        ChunkOrientedTasklet<Object> tasklet = new ChunkOrientedTasklet<>(copy, (inputs, contribution) -> {
            if (!inputs.isEmpty()) {
                beforeProcessing.run();
            }
            process(inputs, contribution, dropped, unwritable);
        });
        tasklet.setBuffering(buffering);
        return tasklet;
    }

    /** The processor takes those items out of the chunk, but a scan also takes out each item that it writes. */
    private void process(
            Chunk<Object> inputs, StepContribution contribution, List<Object> dropped, List<Object> unwritable)
            throws Exception {
        List<Object> before = List.copyOf(inputs.getItems());
        boolean scanning = inputs.isBusy();
        try {
            processor.process(inputs, contribution);
        } finally {
            long written = contribution.getWriteCount();
            if (contribution.getWriteSkipCount() == 1
                    && inputs.size() == before.size() - 1
                    && (scanning || inputs.isBusy() || inputs.isEmpty())) {
                unwritable.add(before.get(0));
            }
            if (inputs.size() < before.size()
                    && (written == 0 || (!scanning && !inputs.isBusy() && written == inputs.size()))) {
                Set<Object> left = Collections.newSetFromMap(new IdentityHashMap<>());
                left.addAll(inputs.getItems());
                before.stream().filter(item -> !left.contains(item)).forEach(dropped::add);
            }
        }
    }
}
