package dev.partita.partitioners;

import java.io.IOException;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * A partition's share of a file, and its form in an execution context.
 *
 * @param delimiter a CSV file's field separator, or {@link RecordScanner#LINES}
 * @param end exclusive
 */
record FileRange(int delimiter, long fileSize, Position start, long end, long checksum) {

    static final String CHECKPOINT = "range.next";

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
                context.getInt("range.delimiter"),
                context.getLong("range.fileSize"),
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

    boolean isUnchangedIn(SteadyFile file) throws IOException {
        return file.size() == fileSize && file.checksum(start.offset(), end) == checksum;
    }

    ExecutionContext toContext() {
        ExecutionContext context = new ExecutionContext();
        context.putInt("range.delimiter", delimiter);
        context.putLong("range.fileSize", fileSize);
        start.store(context, "range.start");
        context.putLong("range.end", end);
        context.putLong("range.checksum", checksum);
        return context;
    }
}
