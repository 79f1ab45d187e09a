package dev.partita.partitioners;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads amounts as people write them. {@code DecimalFormat} would accept a separator anywhere, and read 12,50 as 1250. */
final class Amounts {

    private static final int MAX_LENGTH = 100;

    private static final String FORM = """
            (?x) (?<before>[-+−(\\p{Sc}\\h]*) (?=[%1$s]?\\d)
            (?<whole>\\d* | [1-9]\\d{0,2} (?<separator>[%2$s'’\\h]) (?:\\d{2,3}\\k<separator>)* \\d{3})
            (?<rest>(?:[%1$s]\\d*)? (?:[eE][-+]?\\d{1,2})?) (?<after>[-+)\\p{Sc}\\h]*)
            """;
    private static final Pattern WITH_POINT = Pattern.compile(FORM.formatted('.', ','));
    private static final Pattern WITH_COMMA = Pattern.compile(FORM.formatted(',', '.'));
    private static final Pattern NO_SIGN = Pattern.compile("[\\p{Sc}\\h]");

    private Amounts() {}

    /** Returns null if the text is no amount with this decimal mark. */
    static @Nullable BigDecimal parse(String text, char decimalMark) {
        Matcher parts = (decimalMark == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
        if (text.length() > MAX_LENGTH || !parts.matches()) {
            return null;
        }
        String separator = parts.group("separator");
        String whole =
                separator == null ? parts.group("whole") : parts.group("whole").replace(separator, "");
        BigDecimal amount = new BigDecimal(whole + parts.group("rest").replace(',', '.'));
        return switch (NO_SIGN.matcher(parts.group("before") + parts.group("after"))
                .replaceAll("")) {
            case "", "+" -> amount;
            case "-", "−", "()" -> amount.negate();
            default -> null;
        };
    }
}
