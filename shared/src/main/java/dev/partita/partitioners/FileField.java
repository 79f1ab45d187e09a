package dev.partita.partitioners;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Where a number stands in a record or in a {@link Trailer}. All places count from 1. */
public final class FileField {

    private final String description;
    private final BiFunction<Row, List<String>, String> text;
    private final int line;
    private final @Nullable Function<String, BigDecimal> parser;

    /** @param text finds the field in a row, given the header's names */
    private FileField(
            String description,
            BiFunction<Row, List<String>, String> text,
            int line,
            @Nullable Function<String, BigDecimal> parser) {
        this.description = description;
        this.text = text;
        this.line = line;
        this.parser = parser;
    }

    /** The field of this number, between delimiters. */
    public static FileField number(int number) {
        Assert.isTrue(number >= 1, "Fields count from 1, so there is no field " + number);
        return new FileField("field " + number, (row, header) -> row.field(number), 1, null);
    }

    /** The column of a CSV file that its header names so. Letter case counts only if it tells columns apart. */
    public static FileField named(String name) {
        return new FileField("column " + Row.show(name), (row, header) -> row.field(name, header), 1, null);
    }

    /** These characters of a fixed-width line, both ends included. */
    public static FileField characters(int first, int last) {
        Assert.isTrue(
                first >= 1 && last >= first,
                "Characters %d to %d are no range that counts from 1".formatted(first, last));
        return new FileField(
                "characters %d to %d".formatted(first, last), (row, header) -> row.characters(first, last), 1, null);
    }

    /** Returns a copy for this line of a trailer that has several. */
    public FileField onLine(int line) {
        Assert.isTrue(line >= 1, "A trailer's lines count from 1, so there is no line " + line);
        return new FileField(description, text, line, parser);
    }

    /**
     * Returns a copy for a number in a form of its own, such as one with implied decimals.
     *
     * @param parser gets the text without spaces around it, unless that is empty, and may throw {@link IllegalArgumentException}
     */
    public FileField parsedBy(Function<String, BigDecimal> parser) {
        return new FileField(description, text, line, parser);
    }

    int line() {
        return line;
    }

    String textIn(Row row, List<String> header) {
        return text.apply(row, header);
    }

    /** Returns null if the text is no number with this decimal mark. */
    @Nullable
    BigDecimal parse(String value, char decimalMark) {
        if (value.isEmpty()) {
            return BigDecimal.ZERO;
        }
        try {
            return parser == null ? Amounts.parse(value, decimalMark) : parser.apply(value);
        } catch (IllegalArgumentException notANumber) {
            return null;
        }
    }

    @Override
    public String toString() {
        return description;
    }
}
