package dev.partita.partitioners;

import static dev.partita.partitioners.Row.show;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up a field of the records, and compares the sum with the trailer's. An amount such as 1.234 does not show its decimal
 * mark, so there is a sum for each mark until some amount rules one out.
 */
final class ControlTotal {

    private final Trailer.Total total;
    private final List<String> header;
    private final Map<Character, BigDecimal> sums = new LinkedHashMap<>();
    private String markSettledBy = "decimalMark says otherwise";
    private String firstAmbiguous = "";

    ControlTotal(Trailer.Total total, List<Character> decimalMarks, List<String> header) {
        this.total = total;
        this.header = header;
        decimalMarks.forEach(mark -> sums.put(mark, BigDecimal.ZERO));
    }

    void add(Row row) {
        read(row, total.inRecords()).forEach((mark, amount) -> sums.merge(mark, amount, BigDecimal::add));
    }

    void verify(List<Row> trailer) {
        Row row = trailer.get(total.inTrailer().line() - 1);
        Map<Character, BigDecimal> stated = read(row, total.inTrailer());
        List<Character> failing = sums.keySet().stream()
                .filter(mark -> requireNonNull(sums.get(mark)).compareTo(stated.get(mark)) != 0)
                .toList();
        if (failing.size() == sums.size()) {
            throw row.fault(
                    "gives a total of %s, but the amounts in %s add up to %s. Have the file sent again, and restart the run."
                            .formatted(
                                    requireNonNull(stated.get(failing.get(0))).toPlainString(),
                                    total.inRecords(),
                                    requireNonNull(sums.get(failing.get(0))).toPlainString()));
        }
        if (!failing.isEmpty()) {
            throw row.fault(
                    "gives a total that is right or wrong depending on the decimal mark, because %s is ambiguous. Set decimalMark to '.' or ','."
                            .formatted(firstAmbiguous));
        }
    }

    /** Returns the field's amount for each decimal mark that is still possible. */
    private Map<Character, BigDecimal> read(Row row, FileField field) {
        String text = field.textIn(row, header);
        Map<Character, BigDecimal> amounts = new LinkedHashMap<>();
        for (char mark : sums.keySet()) {
            BigDecimal amount = field.parse(text, mark);
            if (amount != null) {
                amounts.put(mark, amount);
            }
        }
        if (amounts.isEmpty()) {
            throw row.fault("has %s in %s, which %s. Mend that line, and restart the run."
                    .formatted(
                            show(text),
                            field,
                            field.parse(text, '.') == null && field.parse(text, ',') == null
                                    ? "is not an amount"
                                    : "needs a decimal %s, but %s"
                                            .formatted(sums.containsKey('.') ? "comma" : "point", markSettledBy)));
        }
        if (sums.keySet().retainAll(amounts.keySet())) {
            markSettledBy = "line %d has %s".formatted(row.line(), show(text));
        } else if (amounts.size() > 1
                && firstAmbiguous.isEmpty()
                && requireNonNull(amounts.get('.')).compareTo(amounts.get(',')) != 0) {
            firstAmbiguous = "%s on line %d".formatted(show(text), row.line());
        }
        return amounts;
    }
}
