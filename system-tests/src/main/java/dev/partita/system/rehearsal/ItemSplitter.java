package dev.partita.system.rehearsal;

import dev.partita.StragglerSplitter;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** Splits a partition of a rehearsal whose worker step reads {@code rehearsalItems}, if the run has asked for that. */
final class ItemSplitter implements StragglerSplitter {

    @Override
    public long left(ExecutionContext checkpoint) {
        return Rehearsal.current().split() ? Stage.endIn(checkpoint) - nextIn(checkpoint) : 0;
    }

    @Override
    public Optional<Split> split(ExecutionContext checkpoint, int parts) {
        int next = nextIn(checkpoint);
        int left = Stage.endIn(checkpoint) - next;
        return Optional.of(new Split(
                range(checkpoint, Stage.firstIn(checkpoint), next),
                IntStream.range(0, parts)
                        .mapToObj(
                                part -> range(checkpoint, next + left * part / parts, next + left * (part + 1) / parts))
                        .toList()));
    }

    private static int nextIn(ExecutionContext checkpoint) {
        return Math.min(Stage.endIn(checkpoint), Stage.firstIn(checkpoint) + checkpoint.getInt("items.read.count", 0));
    }

    private static ExecutionContext range(ExecutionContext of, int first, int end) {
        return new ExecutionContext(
                Map.of(Stage.PARTITION, of.getInt(Stage.PARTITION), Stage.FIRST, first, Stage.END, end));
    }
}
