package dev.partita.partitioners;

import dev.partita.partitioners.FileRange.Position;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;

/** The records at the start of a range that a step has committed. */
record CommittedRecords(FileRange range, Position next, RecordDigest digest) {

    private static final int MAX_CANDIDATES = 100;

    /** Where they are in the file now. The numbers are those that the records had. */
    record Place(Position start, Position next) {}

    static CommittedRecords of(ExecutionContext checkpoint) {
        FileRange range = FileRange.from(checkpoint);
        Position next = range.nextIn(checkpoint);
        return new CommittedRecords(range, next, RecordDigest.from(checkpoint));
    }

    long count() {
        return next.number() - range.start().number();
    }

    /**
     * Finds them in a file that has been edited. Records before them may have been changed or deleted. None may have been
     * added, because no numbers are free for those.
     *
     * @param from where the previous committed records end
     * @param end where the file's records end
     */
    Place findIn(SteadyFile file, Position from, long end) throws IOException {
        RecordScanner scanner = new RecordScanner(file, range.delimiter(), from.offset(), from.line(), end);
        long room = range.start().number() - from.number();
        Place place = firstMatch(file, candidates(scanner, room + 1), end);
        if (place != null) {
            return place;
        }
        String which = "%d to %d of %s, which were on lines %d to %d,"
                .formatted(
                        range.start().number(),
                        next.number() - 1,
                        file.path(),
                        range.start().line(),
                        next.line() - 1);
        if (digest.count() != count()) {
            throw new ItemStreamException(
                    ("Records %s are committed already, but their checkpoint has no digest by which to find them in an edited file."
                                    + " Put the file back as it was, and make the table accept its lines. Or delete this import's rows, and import the mended file.")
                            .formatted(which));
        }
        throw new ItemStreamException(
                firstMatch(file, candidates(scanner, Long.MAX_VALUE), end) == null
                        ? "Records %s are committed already, but have changed since. Put them back as they were, and restart the run."
                                .formatted(which)
                        : "Records %s are committed already, and others have been added before them. Move those to the end of the file, and restart the run."
                                .formatted(which));
    }

    /** Returns the last places, within so many records, at which they may begin: the last one first. */
    private Deque<Position> candidates(RecordScanner scanner, long records) throws IOException {
        Deque<Position> found = new ArrayDeque<>();
        for (long read = 0; read < records && scanner.nextRecord(); read++) {
            if (scanner.checksum() == digest.first()) {
                found.addFirst(new Position(
                        scanner.offset(), scanner.line(), range.start().number()));
            }
            if (found.size() > MAX_CANDIDATES) {
                found.removeLast();
            }
        }
        return found;
    }

    private @Nullable Place firstMatch(SteadyFile file, Deque<Position> candidates, long end) throws IOException {
        for (Position start : candidates) {
            RecordScanner scanner = new RecordScanner(file, range.delimiter(), start.offset(), start.line(), end);
            RecordDigest found = RecordDigest.EMPTY;
            while (found.count() < count() && scanner.nextRecord()) {
                found = found.with(scanner.checksum());
            }
            if (found.equals(digest)) {
                return new Place(start, new Position(scanner.nextOffset(), scanner.nextLine(), next.number()));
            }
        }
        return null;
    }
}
