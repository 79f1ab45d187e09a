package dev.partita;

import java.time.LocalDate;

/** Says on which days a schedule fires. A schedule names it by the name of its bean, which every manager needs. */
@FunctionalInterface
public interface BusinessCalendar {

    /** Tells whether business is done on that day. */
    boolean isBusinessDay(LocalDate day);
}
