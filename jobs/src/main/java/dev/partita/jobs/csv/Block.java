package dev.partita.jobs.csv;

import dev.partita.partitioners.FileRangeReader;
import dev.partita.partitioners.FileRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;

/** The records of one transaction, as bytes for the parser. */
final class Block {

    private static final int TARGET_BYTES = 2 << 20;
    private static final int MAX_RECORDS = 100_000;

    private byte[] bytes = new byte[1 << 12];
    private long[] lines = new long[1 << 6];
    private int length;
    private int size;
    private long firstNumber;

    /** Replaces the content with the reader's next records. Returns false if the reader has come to its end. */
    boolean fill(FileRangeReader reader) throws IOException {
        length = 0;
        size = 0;
        while (length < TARGET_BYTES && size < MAX_RECORDS) {
            FileRecord next = reader.read();
            if (next == null) {
                return false;
            }
            add(next);
        }
        return true;
    }

    private void add(FileRecord next) {
        int needed = length + next.bytes().length + 2;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, needed + Math.min(needed, TARGET_BYTES / 2));
        }
        if (size == lines.length) {
            lines = Arrays.copyOf(lines, 2 * size);
        }
        if (size == 0) {
            firstNumber = next.number();
        }
        lines[size++] = next.line();
        System.arraycopy(next.bytes(), 0, bytes, length, next.bytes().length);
        // Always CRLF: FastCSV 4.1.0 misses a bare LF that follows a quoted field with a lone CR in it.
        bytes[needed - 2] = '\r';
        bytes[needed - 1] = '\n';
        length = needed;
    }

    int size() {
        return size;
    }

    int byteCount() {
        return length;
    }

    long number(int index) {
        return firstNumber + index;
    }

    long line(int index) {
        return lines[index];
    }

    Reader text(Charset charset) {
        return new InputStreamReader(new ByteArrayInputStream(bytes, 0, length), charset.newDecoder());
    }
}
