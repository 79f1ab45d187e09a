package dev.partita.jobs.csv;

/** Says why a file cannot be imported, and what mends it. */
final class CsvImportException extends IllegalArgumentException {

    private static final long serialVersionUID = 1;

    private static final int SHOWN_CHARACTERS = 200;

    CsvImportException(String message) {
        super(message);
    }

    /** Makes text from outside fit for a message: quoted, short, and without control characters. */
    static String show(Object value) {
        String text = value.toString();
        StringBuilder shown = new StringBuilder("'");
        text.codePoints().limit(SHOWN_CHARACTERS).forEach(c -> {
            if (Character.isISOControl(c)) {
                shown.append(c == '\t' ? "\\t" : "\\x%02X".formatted(c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return shown + (text.codePointCount(0, text.length()) > SHOWN_CHARACTERS ? "...'" : "'");
    }
}
