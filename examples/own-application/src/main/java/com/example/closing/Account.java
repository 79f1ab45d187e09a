package com.example.closing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** An account with its balance at the end of a day. Its yearly rate is null until someone has entered it. */
record Account(long id, BigDecimal balance, BigDecimal rate) {

    record Accrual(LocalDate day, long account, BigDecimal balance, BigDecimal interest) {}

    static final class NoRateException extends RuntimeException {
        NoRateException(long account) {
            super("Account " + account + " has no rate");
        }
    }

    /** The interest from one business day to the next. */
    Accrual accrue(LocalDate day, LocalDate next) {
        if (rate == null) {
            throw new NoRateException(id);
        }
        BigDecimal interest = balance.multiply(rate)
                .multiply(BigDecimal.valueOf(ChronoUnit.DAYS.between(day, next)))
                .divide(BigDecimal.valueOf(365), 2, RoundingMode.HALF_EVEN);
        return new Accrual(day, id, balance, interest);
    }
}
