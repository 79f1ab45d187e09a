package dev.partita.jobs.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.Iterator;

/** Parses one block and writes it in the text format of PostgreSQL's COPY, without making a String of any field. */
final class CopyEncoder extends AbstractBaseCsvCallbackHandler<Boolean> {

    private static final int FLUSH_CHARS = 1 << 15;
    private static final int LONG_DIGITS = 19;

    private final ImportPlan plan;
    private final boolean[] named;
    private char[] pending = new char[1 << 10];
    private int length;
    private int fieldWithoutName = -1;
    private boolean spaceBeforeQuote;

    CopyEncoder(ImportPlan plan) {
        this.plan = plan;
        this.named = new boolean[plan.header().names().size()];
        for (int i = 0; i < named.length; i++) {
            named[i] = !plan.header().names().get(i).isEmpty();
        }
    }

    /** Writes one row in UTF-8 for each record: its named fields, then its number. */
    void encode(Block block, OutputStream rows) throws IOException {
        // UTF-8 passes through byte for byte, at a fraction of the cost: the manager has checked these very bytes.
        boolean passThrough = plan.charset().equals(UTF_8);
        Writer out = new OutputStreamWriter(rows, passThrough ? ISO_8859_1 : UTF_8);
        try (CsvReader<Boolean> parser = CsvReader.builder()
                .fieldSeparator(plan.header().delimiter())
                .build(this, block.text(passThrough ? ISO_8859_1 : plan.charset()))) {
            Iterator<Boolean> records = parser.iterator();
            for (int i = 0; i < block.size(); i++) {
                if (!records.hasNext() || !records.next() || (i == block.size() - 1 && records.hasNext())) {
                    throw new IllegalStateException("Line %d of %s does not parse as the record that was planned"
                            .formatted(block.line(i), plan.file()));
                }
                if (fieldWithoutName >= 0) {
                    throw plan.header().valueWithoutName(plan.file(), block.line(i), fieldWithoutName);
                }
                if (spaceBeforeQuote) {
                    throw Header.spaceBeforeQuote(plan.file(), block.line(i));
                }
                endRow(block.number(i));
                if (length >= FLUSH_CHARS) {
                    out.write(pending, 0, length);
                    length = 0;
                }
            }
        }
        out.write(pending, 0, length);
        out.flush();
    }

    @Override
    protected void handleField(int index, char[] text, int offset, int count, boolean quoted) {
        if (index < named.length && named[index]) {
            int space = plan.header().spaced() && index > 0 && !quoted && count > 0 && text[offset] == ' ' ? 1 : 0;
            spaceBeforeQuote |= space == 1 && count > 1 && text[offset + 1] == '"';
            append(text, offset + space, count - space);
        } else if (fieldWithoutName < 0 && count > 0 && !new String(text, offset, count).isBlank()) {
            fieldWithoutName = index;
        }
    }

    /** Tells whether the record has as many fields as the header. */
    @Override
    protected Boolean buildRecord() {
        return getFieldCount() == named.length;
    }

    private void append(char[] text, int offset, int count) {
        reserve(2 * count + 1);
        char[] target = pending;
        int at = length;
        for (int i = offset; i < offset + count; i++) {
            char c = text[i];
            if (c == '\\' || (c <= '\r' && (c == '\t' || c == '\n' || c == '\r'))) {
                target[at++] = '\\';
                c = switch (c) {
                    case '\t' -> 't';
                    case '\n' -> 'n';
                    case '\r' -> 'r';
                    default -> c;
                };
            }
            target[at++] = c;
        }
        target[at++] = '\t';
        length = at;
    }

    private void endRow(long number) {
        reserve(LONG_DIGITS + 1);
        String digits = Long.toString(number);
        digits.getChars(0, digits.length(), pending, length);
        length += digits.length();
        pending[length++] = '\n';
    }

    private void reserve(int count) {
        if (length + count > pending.length) {
            pending = Arrays.copyOf(pending, length + count + Math.min(length, 1 << 20));
        }
    }
}
