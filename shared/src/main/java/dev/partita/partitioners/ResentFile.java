package dev.partita.partitioners;

import dev.partita.partitioners.CommittedRecords.Place;
import dev.partita.partitioners.FileRange.Position;
import dev.partita.partitioners.FileRange.Source;
import dev.partita.partitioners.FileRangePartitioner.Moved;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;

/**
 * Moves the ranges of a plan to a file that has been sent again. Each keeps the records that it has committed, and its
 * record numbers. The other records go to the unfinished ranges, in order.
 *
 * @param first where the file's records begin
 */
record ResentFile(SteadyFile file, Source source, Position first) {

    /**
     * @param index its place among the unfinished ones, or -1
     * @param takesMore false once it has been read to its end, since its step may then read no more
     */
    private record Part(int index, CommittedRecords committed, boolean takesMore) {

        static Part of(int index, ExecutionContext checkpoint) {
            CommittedRecords committed = CommittedRecords.of(checkpoint);
            return new Part(
                    index,
                    committed,
                    index >= 0 && committed.next().offset() < committed.range().end());
        }

        long firstNumber() {
            return committed.range().start().number();
        }
    }

    List<Moved> move(List<ExecutionContext> completed, List<ExecutionContext> unfinished) throws IOException {
        List<Part> parts = new ArrayList<>();
        completed.forEach(checkpoint -> parts.add(Part.of(-1, checkpoint)));
        for (int i = 0; i < unfinished.size(); i++) {
            parts.add(Part.of(i, unfinished.get(i)));
        }
        // A range that was split at its start is empty, and has the first number of its first part.
        parts.sort(Comparator.comparingLong(Part::firstNumber)
                .thenComparingLong(part -> part.committed().count())
                .thenComparing(Part::takesMore));
        NavigableMap<Integer, Place> places = findCommitted(parts);

        Moved[] moved = new Moved[unfinished.size()];
        Position from = first;
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            Place place = places.get(i);
            if (place == null) {
                Position start = new Position(from.offset(), from.line(), part.firstNumber());
                place = new Place(start, start);
            }
            requireNoRecord(from, place.start().offset());
            Map.Entry<Integer, Place> following = places.higherEntry(i);
            from = advance(
                    place.next(),
                    !part.takesMore()
                            ? 0
                            : i + 1 < parts.size() ? parts.get(i + 1).firstNumber() : Long.MAX_VALUE,
                    following == null
                            ? source.trailerStart()
                            : following.getValue().start().offset());
            if (part.index() >= 0) {
                ExecutionContext planned =
                        source.rangeOf(file, place.start(), from.offset()).toContext();
                ExecutionContext checkpoint = new ExecutionContext(unfinished.get(part.index()));
                planned.toMap().forEach(checkpoint::put);
                if (checkpoint.containsKey(FileRange.CHECKPOINT)) {
                    place.next().store(checkpoint, FileRange.CHECKPOINT);
                }
                moved[part.index()] = new Moved(planned, checkpoint);
            }
        }
        requireNoRecord(from, source.trailerStart());
        return Arrays.asList(moved);
    }

    /** Returns where the committed records are now, by the index of each part that has any. */
    private NavigableMap<Integer, Place> findCommitted(List<Part> parts) throws IOException {
        NavigableMap<Integer, Place> places = new TreeMap<>();
        Position from = first;
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).committed().count() > 0) {
                Place place = parts.get(i).committed().findIn(file, from, source.trailerStart());
                places.put(i, place);
                from = place.next();
            }
        }
        return places;
    }

    /** Passes over records until it comes to the number or the offset. */
    private Position advance(Position from, long untilNumber, long untilOffset) throws IOException {
        RecordScanner scanner = scan(from, untilOffset);
        long number = from.number();
        while (number < untilNumber && scanner.nextRecord()) {
            number++;
        }
        return new Position(scanner.nextOffset(), scanner.nextLine(), number);
    }

    private void requireNoRecord(Position from, long end) throws IOException {
        RecordScanner scanner = scan(from, end);
        if (scanner.nextRecord()) {
            throw new ItemStreamException(
                    "Line %d of %s has a record more than the step has planned, and no unfinished partition can take it. Have added records sent in a file of their own, and restart the run."
                            .formatted(scanner.line(), file.path()));
        }
    }

    private RecordScanner scan(Position from, long end) {
        return new RecordScanner(file, source.delimiter(), from.offset(), from.line(), end);
    }
}
