package dev.partita.system.benchmark.workload;

import dev.partita.StragglerSplitter;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Cuts the rest of a range of {@link SlowItems} into equal parts. */
final class SlowItemsSplitter implements StragglerSplitter {

    @Override
    public long left(ExecutionContext checkpoint) {
        return (long) checkpoint.getInt(SlowItems.END) - SlowItems.nextIn(checkpoint);
    }

    @Override
    public Optional<Split> split(ExecutionContext checkpoint, int parts) {
        int next = SlowItems.nextIn(checkpoint);
        IntUnaryOperator start = part -> (int) (next + left(checkpoint) * part / parts);
        return Optional.of(new Split(
                SlowItems.range(checkpoint.getInt(SlowItems.FIRST), next),
                IntStream.range(0, parts)
                        .mapToObj(part -> SlowItems.range(start.applyAsInt(part), start.applyAsInt(part + 1)))
                        .toList()));
    }
}
