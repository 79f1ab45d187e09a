package dev.partita.manager.internal.schedule;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.reverseOrder;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.launch.Refusal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The one business day of each month on which a schedule fires. */
record MonthlyDay(Function<List<LocalDate>, LocalDate> rule, BusinessCalendar calendar) {

    /** A month with too few business days gets its last one, or its first if {@code n} counts from the end. */
    static MonthlyDay nth(int n, BusinessCalendar calendar) {
        if (n == 0 || n < -31 || n > 31) {
            throw Refusal.invalid(
                    "businessDay is %d, but must be from 1 (the first) to 31, or from -1 (the last) to -31"
                            .formatted(n));
        }
        return new MonthlyDay(
                days -> days.get(n > 0 ? Math.min(n, days.size()) - 1 : Math.max(days.size() + n, 0)), calendar);
    }

    /** Reads a cron expression's {@code LW} or {@code 15W}. Of two days that are equally near, the later is taken. */
    static Optional<MonthlyDay> namedBy(String dayOfMonth, BusinessCalendar calendar) {
        if (!dayOfMonth.matches("(L|\\d+)W")) {
            return Optional.empty();
        }
        int wanted = dayOfMonth.equals("LW") ? 31 : Integer.parseInt(dayOfMonth.replace("W", ""));
        var nearest = comparingInt((LocalDate day) -> Math.abs(day.getDayOfMonth() - wanted))
                .thenComparing(reverseOrder());
        return Optional.of(new MonthlyDay(days -> Collections.min(days, nearest), calendar));
    }

    /**
     * Returns a closed day if all are closed, so that the month has a firing to report as skipped.
     *
     * @param days days of one month in order, at least one
     */
    LocalDate among(List<LocalDate> days) {
        List<LocalDate> open = days.stream().filter(calendar::isBusinessDay).toList();
        return rule.apply(open.isEmpty() ? days : open);
    }
}
