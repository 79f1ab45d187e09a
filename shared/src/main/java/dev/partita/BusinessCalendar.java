package dev.partita;

import java.time.LocalDate;

/** Says on which days a job runs or a schedule fires. They name it by the name of its bean, which every manager needs. */
@FunctionalInterface
public interface BusinessCalendar {

    /** Tells whether business is done on that day. */
    boolean isBusinessDay(LocalDate day);

    /** Returns a calendar that has only the last of this one's business days in each month. */
    default BusinessCalendar lastOfEachMonth() {
        return day -> isBusinessDay(day)
                && day.plusDays(1)
                        .datesUntil(day.withDayOfMonth(1).plusMonths(1))
                        .noneMatch(this::isBusinessDay);
    }
}
