package dev.partita.manager.internal.run;

import dev.partita.RunRules;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The rules of a job that has a business day.
 *
 * @param calendar null if every date is a business day
 */
public record DayRules(String parameter, @Nullable String calendar, boolean inOrder, List<Need> needs) {

    /** Another job's same day, or all of its business days in that month. */
    public record Need(String job, boolean wholeMonth) {
        private static final String MONTH = ":month";

        static Need parse(String text) {
            return text.endsWith(MONTH)
                    ? new Need(text.substring(0, text.length() - MONTH.length()), true)
                    : new Need(text, false);
        }

        /** Returns the dates of that job on which a day is built, closed ones included. */
        public Stream<LocalDate> datesFor(LocalDate day) {
            LocalDate first = day.withDayOfMonth(1);
            return wholeMonth ? first.datesUntil(first.plusMonths(1)) : Stream.of(day);
        }
    }

    /** Reads a date such as 2027-01-29, of the years 1900 to 2199. */
    public static Optional<LocalDate> dateIn(String text) {
        try {
            return text.matches("(19|20|21)\\d\\d-.*") ? Optional.of(LocalDate.parse(text)) : Optional.empty();
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Returns null for a job without a day. */
    static @Nullable DayRules of(String job, RunRules.Day declared) {
        if (declared.parameter() == null) {
            Assert.state(
                    declared.equals(RunRules.Day.NONE),
                    "Job '%1$s' has a calendar, needs or an order of days, but no day. Name its parameter in RunRules.day, or in partita.jobs.%1$s.day"
                            .formatted(job));
            return null;
        }
        return new DayRules(
                declared.parameter(),
                declared.calendar(),
                declared.inOrder(),
                declared.needs().stream().distinct().sorted().map(Need::parse).toList());
    }

    /** Returns these rules with the waits of the others added. */
    DayRules plus(DayRules other) {
        return new DayRules(
                parameter,
                calendar,
                inOrder || other.inOrder,
                Stream.concat(needs.stream(), other.needs.stream()).distinct().toList());
    }
}
