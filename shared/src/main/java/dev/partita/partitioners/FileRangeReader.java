package dev.partita.partitioners;

import dev.partita.partitioners.FileRange.Position;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.ItemStreamReader;

/**
 * Reads the records of one range of a {@link FileRangePartitioner}. Declare it in step scope.
 *
 * <p>It saves its byte offset with each commit, and resumes there. It fails if the file's size or the range's checksum
 * is not what the partitioner saw, or if the file is written to while it is open. So a worker may read its own copy of
 * the file, under any path. To go on in a file that has been mended, see {@link FileRangePartitioner#withTrailer} and
 * {@link FileRangePartitioner#after}.
 */
public class FileRangeReader implements ItemStreamReader<FileRecord> {

    private final Path path;
    private @Nullable SteadyFile file;
    private @Nullable RecordScanner scanner;
    private long nextNumber;
    private RecordDigest digest = RecordDigest.EMPTY;

    /** Reads from this file; the step's execution context says which range. */
    public FileRangeReader(Path file) {
        this.path = file;
    }

    @Override
    public void open(ExecutionContext context) {
        FileRange range = FileRange.from(context);
        Position next = range.nextIn(context);
        digest = RecordDigest.from(context);
        try {
            file = new SteadyFile(path);
            if (!range.isUnchangedIn(file)) {
                throw file.changed();
            }
            scanner = new RecordScanner(file, range.delimiter(), next.offset(), next.line(), range.end());
            nextNumber = next.number();
        } catch (IOException e) {
            throw new ItemStreamException("Cannot read " + path, e);
        } finally {
            if (scanner == null) {
                close();
            }
        }
    }

    @Override
    public @Nullable FileRecord read() throws IOException {
        if (scanner == null) {
            throw new IllegalStateException(
                    "The reader of %s is not open. Register it as a stream of its step.".formatted(path));
        }
        if (!scanner.nextRecord()) {
            return null;
        }
        digest = digest.with(scanner.checksum());
        return new FileRecord(nextNumber++, scanner.line(), scanner.bytes());
    }

    @Override
    public void update(ExecutionContext context) {
        if (scanner != null) {
            new Position(scanner.nextOffset(), scanner.nextLine(), nextNumber).store(context, FileRange.CHECKPOINT);
            digest.store(context);
        }
    }

    @Override
    public void close() {
        scanner = null;
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new ItemStreamException("Cannot close " + path, e);
        }
    }
}
