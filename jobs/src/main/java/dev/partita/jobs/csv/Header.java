package dev.partita.jobs.csv;

import static dev.partita.jobs.csv.CsvImportException.show;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the top of a file says about the rest.
 *
 * @param line where the header starts, from 1
 * @param names one for each field; empty for a column without a name, which must hold nothing and is left out
 * @param spaced whether a space follows each delimiter, as in {@code id, name}
 */
record Header(int line, char delimiter, List<String> names, boolean spaced) {

    private static final int HEAD_BYTES = 1 << 20;
    private static final char CTRL_Z = 0x1A;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)(\"?)sep=(.)\\1\\2*");

    /** Reads the header. Whether the file is valid in its encoding is for {@link Encodings} to say. */
    static Header read(Path file, CsvImportParameters parameters) throws IOException {
        List<String> lines = firstLines(file, parameters.charset());
        String delimiter = parameters.delimiter();
        int index = parameters.skipRows();
        Matcher excel = SEPARATOR_LINE.matcher(lines.isEmpty() ? "" : lines.get(0));
        if (excel.matches() && Delimiters.isUsable(excel.group(2))) {
            delimiter = requireNonNullElse(delimiter, excel.group(2));
            index = Math.max(index, 1);
        }
        String filler = " \t" + requireNonNullElse(delimiter, Delimiters.USUAL);
        while (index < lines.size() && consistsOf(lines.get(index), filler)) {
            index++;
        }
        if (index >= lines.size()) {
            throw new CsvImportException(
                    parameters.skipRows() == 0
                            ? "File %s is empty. It needs at least a header.".formatted(file)
                            : "File %s has no header after line %d, within its first MiB. Lower parameter 'skipRows'."
                                    .formatted(file, parameters.skipRows()));
        }
        List<String> table = withoutTrailer(lines.subList(index, lines.size()), parameters.linesOfTrailer(), filler);
        Sample sample = Delimiters.choose(file, String.join("\n", table), index + 1, delimiter);
        List<String> fields = sample.rows().get(0).fields();
        boolean spaced = fields.size() > 1 && fields.stream().skip(1).allMatch(name -> name.startsWith(" "));
        Header header = new Header(
                index + 1,
                sample.delimiter(),
                fields.stream().map(String::strip).toList(),
                spaced);
        if (spaced && fields.stream().anyMatch(name -> name.startsWith(" \""))) {
            throw spaceBeforeQuote(file, header.line());
        }
        header.check(file, sample);
        return header;
    }

    /** A trailer has fields of its own, which say nothing about the delimiter or the columns. */
    private static List<String> withoutTrailer(List<String> lines, int trailerLines, String filler) {
        int end = lines.size();
        for (int left = trailerLines; left > 0 && end > 1; end--) {
            if (!consistsOf(lines.get(end - 1), filler + CTRL_Z)) {
                left--;
            }
        }
        return lines.subList(0, end);
    }

    private static boolean consistsOf(String line, String characters) {
        return line.chars().allMatch(c -> characters.indexOf(c) >= 0);
    }

    private static List<String> firstLines(Path file, Charset charset) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String head = new String(in.readNBytes(HEAD_BYTES), charset);
            return head.substring(head.startsWith("\uFEFF") ? 1 : 0).lines().toList();
        }
    }

    /** Returns the names of the columns that are imported. */
    List<String> columns() {
        return names.stream().filter(name -> !name.isEmpty()).toList();
    }

    /** Returns a copy with these names for the columns that are imported. */
    Header withColumns(List<String> columns) {
        Iterator<String> next = columns.iterator();
        return new Header(
                line,
                delimiter,
                names.stream().map(name -> name.isEmpty() ? name : next.next()).toList(),
                spaced);
    }

    CsvImportException valueWithoutName(Path file, long valueLine, int field) {
        return new CsvImportException(
                "Line %d of %s has a value in column %d, which the header on line %d does not name. Name the column; or, if line %d is a title, set parameter 'skipRows' to the number of lines above the header."
                        .formatted(valueLine, file, field + 1, line, line));
    }

    static CsvImportException spaceBeforeQuote(Path file, long line) {
        return new CsvImportException(
                "Line %d of %s has a space before a quote, which makes the quote part of the value. Remove the space."
                        .formatted(line, file));
    }

    private void check(Path file, Sample sample) {
        for (Sample.Row row : sample.rows()) {
            for (int i = 0; i < Math.min(names.size(), row.fields().size()); i++) {
                if (names.get(i).isEmpty() && !row.fields().get(i).isBlank()) {
                    throw valueWithoutName(file, row.line(), i);
                }
            }
        }
        List<String> columns = columns();
        if (columns.isEmpty() || columns.size() > SqlNames.MAX_COLUMNS) {
            throw new CsvImportException("The header on line %d of %s names %d columns, but must name from 1 to %d."
                    .formatted(line, file, columns.size(), SqlNames.MAX_COLUMNS));
        }
        Set<String> seen = new HashSet<>();
        for (String name : columns) {
            String fault = seen.add(name) ? SqlNames.columnFault(name) : "occurs twice";
            if (fault != null) {
                throw new CsvImportException(
                        "Column name %s on line %d of %s %s. Rename it; or, if that line is not the header, set parameter 'skipRows' to the number of lines above the header."
                                .formatted(show(name), line, file, fault));
            }
        }
    }
}
