package dev.partita.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * All output: results on {@code out}, progress and errors on {@code err}. Names and errors come from files and jobs, so
 * characters that could steer a terminal are shown as escapes.
 *
 * @param redraws whether {@code err} is a terminal, where a line can be drawn again
 */
record Terminal(PrintWriter out, PrintWriter err, boolean redraws) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n]]");
    private static final String ERASE_LINE = "\r\033[K";
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    void print(String text) {
        out.println(harmless(text));
        out.flush();
    }

    void note(String text) {
        err.println(harmless(text));
        err.flush();
    }

    /** Replaces the current line of {@code err}. */
    void redraw(String line) {
        err.print(ERASE_LINE + oneLine(line));
        err.flush();
    }

    void json(Object value) {
        print(JSON.writerWithDefaultPrettyPrinter().writeValueAsString(value));
    }

    /** The first row is the heading. */
    void table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> oneLine(row.get(column)).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = oneLine(row.get(column));
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
            }
            print(line.toString().stripTrailing());
        }
    }

    private static String oneLine(String text) {
        return harmless(text).replace('\n', ' ');
    }

    private static String harmless(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n").replace("\t", "    "))
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04X".formatted((int) found.group().charAt(0))));
    }
}
