package dev.partita.partitioners;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.batch.infrastructure.item.ItemStreamException;

/** A header, a record or a line of a trailer, decoded. Its fields come without quotes and spaces around them. */
record Row(Path file, long line, String text, char delimiter) {

    private static final int SHOWN_CHARACTERS = 60;

    /** As in {@link RecordScanner}, a quote opens a quoted field only as the field's first character. */
    List<String> fields() {
        List<String> fields = new ArrayList<>();
        int start = 0;
        boolean quoted = false;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || (text.charAt(i) == delimiter && !quoted)) {
                fields.add(unquote(text.substring(start, i)).strip());
                start = i + 1;
            } else if (text.charAt(i) == '"' && text.charAt(start) == '"') {
                quoted = !quoted;
            }
        }
        return fields;
    }

    String field(int number) {
        List<String> fields = fields();
        if (number > fields.size()) {
            throw fault("has no field %d, with %s as the delimiter. The file may have been cut short."
                    .formatted(number, show(String.valueOf(delimiter))));
        }
        return fields.get(number - 1);
    }

    String field(String name, List<String> header) {
        boolean exact = header.contains(name);
        int[] found = IntStream.range(0, header.size())
                .filter(i -> exact ? header.get(i).equals(name) : header.get(i).equalsIgnoreCase(name))
                .toArray();
        if (found.length != 1) {
            throw new ItemStreamException("File %s has %d columns named %s, but the trailer's check needs one. %s"
                    .formatted(
                            file,
                            found.length,
                            show(name),
                            header.isEmpty()
                                    ? "It is read without a header, so give the field's number."
                                    : "Its header is %s.".formatted(show(String.join(", ", header)))));
        }
        return field(found[0] + 1);
    }

    /** A line may have lost the spaces at its end. */
    String characters(int first, int last) {
        return text.substring(Math.min(first - 1, text.length()), Math.min(last, text.length()))
                .strip();
    }

    boolean startsWith(String marker) {
        return text.startsWith(marker)
                || String.join(String.valueOf(delimiter), fields()).startsWith(marker);
    }

    ItemStreamException fault(String predicate) {
        return new ItemStreamException("Line %d of %s %s".formatted(line, file, predicate));
    }

    /** Makes text from a file fit for a message: quoted, short, and without control characters. */
    static String show(String text) {
        String start = text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
        return "'" + start.replace("\t", "\\t").replaceAll("[\\p{Cc}\\p{Cs}]", "?") + "'";
    }

    private static String unquote(String field) {
        return field.length() > 1 && field.startsWith("\"") && field.endsWith("\"")
                ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
                : field;
    }
}
