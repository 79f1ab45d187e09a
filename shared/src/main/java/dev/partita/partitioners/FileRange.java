package dev.partita.partitioners;

import java.io.IOException;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A partition's share of a file, and its form in an execution context.
 *
 * @param end exclusive
 */
record FileRange(Source source, Position start, long end, long checksum) {

    static final String CHECKPOINT = "range.next";

    /**
     * What the ranges of one plan have in common.
     *
     * @param delimiter a CSV file's field separator, or {@link RecordScanner#LINES}
     * @param trailerStart the file's size if it has no trailer
     */
    record Source(int delimiter, long fileSize, long trailerStart, long trailerChecksum) {

        static Source from(ExecutionContext context) {
            long fileSize = context.getLong("range.fileSize");
            return new Source(
                    context.getInt("range.delimiter"),
                    fileSize,
                    context.getLong("range.trailer", fileSize),
                    context.getLong("range.trailer.checksum", 0));
        }

        void store(ExecutionContext context) {
            context.putInt("range.delimiter", delimiter);
            context.putLong("range.fileSize", fileSize);
            if (trailerStart < fileSize) {
                context.putLong("range.trailer", trailerStart);
                context.putLong("range.trailer.checksum", trailerChecksum);
            }
        }

        FileRange rangeOf(SteadyFile file, Position start, long end) throws IOException {
            return new FileRange(this, start, end, file.checksum(start.offset(), end));
        }
    }

    /** A record's byte offset, line and number. */
    record Position(long offset, long line, long number) {

        static Position from(ExecutionContext context, String key) {
            return new Position(context.getLong(key), context.getLong(key + ".line"), context.getLong(key + ".record"));
        }

        void store(ExecutionContext context, String key) {
            context.putLong(key, offset);
            context.putLong(key + ".line", line);
            context.putLong(key + ".record", number);
        }
    }

    static FileRange from(ExecutionContext context) {
        return new FileRange(
                Source.from(context),
                Position.from(context, "range.start"),
                context.getLong("range.end"),
                context.getLong("range.checksum"));
    }

    static boolean isIn(ExecutionContext context) {
        return context.containsKey("range.start");
    }

    /** Returns where the reader stood at the context's checkpoint. */
    Position nextIn(ExecutionContext context) {
        return context.containsKey(CHECKPOINT) ? Position.from(context, CHECKPOINT) : start;
    }

    int delimiter() {
        return source.delimiter();
    }

    /** A file with another trailer has not been checked, even if this range of it is the same. */
    boolean isUnchangedIn(SteadyFile file) throws IOException {
        return file.size() == source.fileSize()
                && file.checksum(source.trailerStart(), file.size()) == source.trailerChecksum()
                && file.checksum(start.offset(), end) == checksum;
    }

    ExecutionContext toContext() {
        ExecutionContext context = new ExecutionContext();
        source.store(context);
        start.store(context, "range.start");
        context.putLong("range.end", end);
        context.putLong("range.checksum", checksum);
        return context;
    }
}
