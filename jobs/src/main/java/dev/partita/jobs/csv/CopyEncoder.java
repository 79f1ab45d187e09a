package dev.partita.jobs.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.Iterator;

/** Parses one block and writes it in the text format of PostgreSQL's COPY, without making a String of any field. */
final class CopyEncoder extends AbstractBaseCsvCallbackHandler<Boolean> {

    private static final int BUFFER_CHARS = 1 << 15;

    private final ImportPlan plan;
    private final Charset parsedAs;
    private final Writer out;
    private final boolean[] named;
    private final char[] pending = new char[BUFFER_CHARS];
    private int length;
    private int fieldWithoutName = -1;
    private boolean spaceBeforeQuote;

    CopyEncoder(ImportPlan plan, OutputStream rows) {
        this.plan = plan;
        // UTF-8 passes through byte for byte, at a fraction of the cost: the manager has checked these very bytes.
        boolean passThrough = plan.charset().equals(UTF_8);
        this.parsedAs = passThrough ? ISO_8859_1 : plan.charset();
        this.out = new OutputStreamWriter(rows, passThrough ? ISO_8859_1 : UTF_8);
        this.named = new boolean[plan.header().names().size()];
        for (int i = 0; i < named.length; i++) {
            named[i] = !plan.header().names().get(i).isEmpty();
        }
    }

    /** Writes one row in UTF-8 for each record: its named fields, then its number. */
    void encode(Block block) throws IOException {
        try (CsvReader<Boolean> parser = CsvReader.builder()
                .fieldSeparator(plan.header().delimiter())
                // Unbounded, the buffer would double to twice the longest field.
                .maxBufferSize(block.byteCount() + BUFFER_CHARS)
                .build(this, block.text(parsedAs))) {
            Iterator<Boolean> records = parser.iterator();
            for (int i = 0; i < block.size(); i++) {
                check(
                        records.hasNext() && records.next() && (i < block.size() - 1 || !records.hasNext()),
                        block.line(i));
                endRow(block.number(i));
            }
            drain();
            out.flush();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            // FastCSV wraps whatever its handler throws.
            if (e.getCause() instanceof UncheckedIOException failedWrite) {
                throw failedWrite.getCause();
            }
            throw e;
        }
    }

    private void check(boolean asPlanned, long line) {
        if (!asPlanned) {
            throw new IllegalStateException(
                    "Line %d of %s does not parse as the record that was planned".formatted(line, plan.file()));
        }
        if (fieldWithoutName >= 0) {
            throw plan.header().valueWithoutName(plan.file(), line, fieldWithoutName);
        }
        if (spaceBeforeQuote) {
            throw Header.spaceBeforeQuote(plan.file(), line);
        }
    }

    @Override
    protected void handleField(int index, char[] text, int offset, int count, boolean quoted) {
        if (index < named.length && named[index]) {
            int space = plan.header().spaced() && index > 0 && !quoted && count > 0 && text[offset] == ' ' ? 1 : 0;
            spaceBeforeQuote |= space == 1 && count > 1 && text[offset + 1] == '"';
            int end = offset + count;
            for (int from = offset + space; from < end; from += BUFFER_CHARS / 2) {
                escape(text, from, Math.min(end, from + BUFFER_CHARS / 2));
            }
            reserve(1);
            pending[length++] = '\t';
        } else if (fieldWithoutName < 0 && count > 0 && !new String(text, offset, count).isBlank()) {
            fieldWithoutName = index;
        }
    }

    /** Tells whether the record has as many fields as the header. */
    @Override
    protected Boolean buildRecord() {
        return getFieldCount() == named.length;
    }

    private void escape(char[] text, int from, int to) {
        reserve(2 * (to - from));
        int at = length;
        for (int i = from; i < to; i++) {
            char c = text[i];
            if (c == '\\' || (c <= '\r' && (c == '\t' || c == '\n' || c == '\r'))) {
                pending[at++] = '\\';
                c = switch (c) {
                    case '\t' -> 't';
                    case '\n' -> 'n';
                    case '\r' -> 'r';
                    default -> c;
                };
            }
            pending[at++] = c;
        }
        length = at;
    }

    private void endRow(long number) {
        String digits = Long.toString(number);
        reserve(digits.length() + 1);
        digits.getChars(0, digits.length(), pending, length);
        length += digits.length();
        pending[length++] = '\n';
    }

    private void reserve(int count) {
        if (length + count > pending.length) {
            drain();
        }
    }

    private void drain() {
        try {
            out.write(pending, 0, length);
            length = 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
