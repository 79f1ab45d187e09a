package dev.partita.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Whole-number options that are checked before anything starts. */
final class Bounds {
    private Bounds() {}

    static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return within(text, 1, 999_999_999);
        }
    }

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return within(text, 0, 65_535);
        }
    }

    private static int within(String text, int min, int max) {
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < min || Integer.parseInt(text) > max) {
            throw new TypeConversionException("'" + text + "' is not a whole number from " + min + " to " + max);
        }
        return Integer.parseInt(text);
    }
}
