package dev.partita.manager.internal.schedule;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.launch.Refusal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/**
 * When a cron expression fires in a time zone.
 *
 * <p>One whose hour is {@code *} follows real time through a change of the clocks. Any other follows the wall clock: the
 * times that are skipped fire once, at the change, and a time that comes twice fires the first time.
 *
 * @param monthlyDay if the calendar chooses one day of each month, that day. The expression then has all days to choose from
 */
record Timetable(
        CronExpression cron,
        ZoneId zone,
        boolean everyHour,
        @Nullable Function<YearMonth, LocalDate> monthlyDay) {

    private static final int MAX_LENGTH = 200;
    private static final Pattern EVERY_HOUR = Pattern.compile("(?i)@hourly|\\S+\\s+\\S+\\s+(\\*|\\*/1|0/1|0-23)\\s.*");

    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;

    /** No month has a day so far before its last. */
    private static final Pattern BEFORE_THE_MONTH = Pattern.compile("(?i)L-0*(3[1-9]|[4-9]\\d|[1-9]\\d{2,})");

    /** Takes Spring's six fields, or the classic five without seconds. */
    static Timetable of(String cron, String zone) {
        if (cron.length() > MAX_LENGTH || zone.length() > MAX_LENGTH) {
            throw Refusal.invalid("A cron expression or a time zone has at most %d characters".formatted(MAX_LENGTH));
        }
        String text = cron.strip();
        if (text.chars().anyMatch(character -> character < ' ' && !Character.isWhitespace(character))) {
            throw Refusal.invalid("A cron expression has no control characters");
        }
        if (BEFORE_THE_MONTH.matcher(text).find()) {
            throw Refusal.invalid("'%s' is not a cron expression: at most 30 days can be taken from L".formatted(cron));
        }
        String full = text.split("\\s+", -1).length == 5 ? "0 " + text : text;
        try {
            return new Timetable(
                    CronExpression.parse(full),
                    ZoneId.of(zone),
                    EVERY_HOUR.matcher(full).matches(),
                    null);
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(
                    "'%s' is not a cron expression like '0 30 2 * * MON-FRI': %s".formatted(cron, e.getMessage()));
        } catch (DateTimeException e) {
            throw Refusal.invalid("'%s' is not a time zone like 'Europe/Berlin' or 'UTC'".formatted(zone));
        }
    }

    /** The result remembers what the calendar has said, so it serves one decision and is not to be kept. */
    static Timetable of(ScheduleTable.Definition schedule, BusinessCalendar calendar) {
        Timetable plain = of(schedule.cron(), schedule.zone());
        String[] fields = plain.cron().toString().split("\\s+", -1);
        if (schedule.businessDay() == null) {
            return schedule.calendar() == null || !fields[DAY_OF_WEEK].matches("(?i)[*?]|MON-FRI|1-5")
                    ? plain
                    : MonthlyDay.namedBy(fields[DAY_OF_MONTH], calendar)
                            .map(day -> plain.onlyOn(day, fields))
                            .orElse(plain);
        }
        if (!fields[DAY_OF_MONTH].matches("[*?]")) {
            throw Refusal.invalid(
                    "'%s' names a day of the month, and so does businessDay. Write * for that day, as in '0 30 2 * * *'"
                            .formatted(schedule.cron()));
        }
        return plain.onlyOn(MonthlyDay.nth(schedule.businessDay(), calendar), fields);
    }

    private Timetable onlyOn(MonthlyDay day, String[] fields) {
        fields[DAY_OF_MONTH] = "*";
        Timetable daily = of(String.join(" ", fields), zone.getId());
        Function<YearMonth, LocalDate> choice = month -> day.among(month.atDay(1)
                .datesUntil(month.plusMonths(1).atDay(1))
                .filter(daily::firesOn)
                .toList());
        Map<YearMonth, LocalDate> chosen = new HashMap<>();
        return new Timetable(daily.cron(), zone, everyHour, month -> chosen.computeIfAbsent(month, choice));
    }

    boolean followsCalendar() {
        return monthlyDay != null;
    }

    /** Returns the first firing after an instant. */
    Instant next(Instant after) {
        Instant at = nextOfCron(after);
        while (monthlyDay != null) {
            LocalDate day = dateOf(at);
            YearMonth month = YearMonth.from(day);
            LocalDate chosen = monthlyDay.apply(month);
            if (day.equals(chosen)) {
                break;
            }
            at = nextOfCron(endOf(day.isBefore(chosen) ? chosen.minusDays(1) : month.atEndOfMonth()));
        }
        return at;
    }

    /**
     * Returns the time to store for the next firing. A change of the calendar can move a monthly day, so such a schedule is
     * due on each day of the firing's month until it has fired.
     */
    Instant nextCheck(Instant firing, Instant now) {
        if (monthlyDay == null) {
            return firing;
        }
        Instant check = nextOfCron(endOf(dateOf(firing).withDayOfMonth(1).minusDays(1)));
        while (!check.isAfter(now) && check.isBefore(firing)) {
            check = nextOfCron(endOf(dateOf(check)));
        }
        return check.isBefore(firing) ? check : firing;
    }

    /**
     * Returns the firing that a stored time stands for. For a monthly day, that is the firing of the same month, whether it is
     * earlier or later. So a month fires once, however its calendar changes.
     */
    Instant firingFor(Instant stored) {
        if (monthlyDay == null) {
            return stored;
        }
        Instant at = nextOfCron(stored.minusNanos(1));
        LocalDate chosen = monthlyDay.apply(YearMonth.from(dateOf(at)));
        return chosen.equals(dateOf(at)) ? at : firstFrom(chosen);
    }

    /** Tells whether a day on which it fires is more than a week from every other. */
    boolean firesRarelyAround(LocalDate day) {
        return dateOf(firstFrom(day.minusWeeks(1))).equals(day)
                && dateOf(next(endOf(day))).isAfter(day.plusWeeks(1));
    }

    LocalDate dateOf(Instant at) {
        return LocalDate.ofInstant(at, zone);
    }

    Instant endOf(LocalDate day) {
        return day.plusDays(1).atStartOfDay(zone).toInstant().minusNanos(1);
    }

    /** Returns the first firing on that day or after it. */
    Instant firstFrom(LocalDate day) {
        return next(endOf(day.minusDays(1)));
    }

    /**
     * Returns where this timetable takes over from another, whose next firing is {@code due}, so that no date up to today
     * loses its firing. Returns nothing if no date is waiting, or if the two differ in their dates and not only in their times.
     */
    Optional<Instant> firingInPlaceOf(Timetable before, Instant due, Instant now) {
        LocalDate oldest = before.dateOf(due);
        LocalDate tomorrow = dateOf(now).plusDays(1);
        boolean keepsDates = oldest.isBefore(tomorrow)
                && !due.isAfter(before.firstFrom(oldest))
                && oldest.datesUntil(tomorrow).allMatch(day -> firesOn(day) == before.firesOn(day));
        return keepsDates ? Optional.of(firstFrom(oldest)) : Optional.empty();
    }

    private boolean firesOn(LocalDate day) {
        return dateOf(firstFrom(day)).equals(day);
    }

    boolean firesSeveralTimesOn(LocalDate day) {
        return dateOf(next(firstFrom(day))).equals(day);
    }

    /**
     * Returns the last firing up to {@code now}, given one that is due. It searches backwards from now, so that it need
     * not step through every firing missed in a long outage.
     */
    Instant latest(Instant due, Instant now) {
        Instant latest = due;
        for (Duration back = Duration.ofSeconds(1);
                latest.equals(due) && !next(due).isAfter(now);
                back = back.multipliedBy(2)) {
            for (Instant at = next(now.minus(back)); !at.isAfter(now); at = next(at)) {
                latest = at;
            }
        }
        return latest;
    }

    /** Like {@link #latest}, among the firings on business days. Returns nothing if none of those that are due is. */
    Optional<Instant> latestOnBusinessDay(Instant due, Instant now, BusinessCalendar calendar) {
        for (Instant until = now; !until.isBefore(due); ) {
            Instant latest = latest(due, until);
            LocalDate day = dateOf(latest);
            if (calendar.isBusinessDay(day)) {
                return Optional.of(latest);
            }
            until = endOf(day.minusDays(1));
        }
        return Optional.empty();
    }

    /** Returns that firing if it is on a business day, or else the next that is. */
    Instant firstOnBusinessDay(Instant firing, BusinessCalendar calendar) {
        Instant at = firing;
        for (int tries = 0; tries < 366; tries++) {
            LocalDate day = dateOf(at);
            if (calendar.isBusinessDay(day)) {
                return at;
            }
            at = next(endOf(day));
        }
        throw Refusal.invalid(
                "The cron expression '%s' does not fire on a business day of its calendar".formatted(cron));
    }

    private Instant nextOfCron(Instant after) {
        return everyHour ? nextInRealTime(after) : nextOnTheWallClock(after);
    }

    private Instant nextOnTheWallClock(Instant after) {
        LocalDateTime local = LocalDateTime.ofInstant(after, zone);
        while (true) {
            local = match(local);
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            Instant at = change != null && change.isGap()
                    ? changeOnTheDateOf(local, change)
                    : local.atZone(zone).toInstant();
            if (at.isAfter(after)) {
                return at;
            }
        }
    }

    /** Where the clocks jump to midnight, a skipped time fires just before, and so keeps its date. */
    private static Instant changeOnTheDateOf(LocalDateTime skipped, ZoneOffsetTransition gap) {
        boolean endsTheDay = gap.getDateTimeAfter().toLocalDate().isAfter(skipped.toLocalDate())
                && gap.getDateTimeBefore().isAfter(skipped.toLocalDate().atStartOfDay());
        return endsTheDay ? gap.getInstant().minusSeconds(1) : gap.getInstant();
    }

    private Instant nextInRealTime(Instant after) {
        ZoneRules rules = zone.getRules();
        Instant at = match(LocalDateTime.ofInstant(after, zone)).toInstant(rules.getOffset(after));
        for (ZoneOffsetTransition change = rules.nextTransition(after);
                change != null && !at.isBefore(change.getInstant());
                change = rules.nextTransition(change.getInstant())) {
            at = match(change.getDateTimeAfter().minusNanos(1)).toInstant(change.getOffsetAfter());
        }
        return at;
    }

    /** In a month that is too short for a day like L-30, Spring answers with a time in the month before. */
    private LocalDateTime match(LocalDateTime after) {
        LocalDateTime from = after;
        try {
            for (int months = 0; months < 12; months++) {
                LocalDateTime next = cron.next(from);
                if (next == null) {
                    break;
                }
                if (next.isAfter(from)) {
                    return next;
                }
                from = YearMonth.from(from.plusNanos(1)).atEndOfMonth().atTime(LocalTime.MAX);
            }
        } catch (DateTimeException | ArithmeticException e) {
            throw Refusal.invalid("The cron expression '%s' names a day that does not exist".formatted(cron));
        }
        throw Refusal.invalid("The cron expression '%s' never fires".formatted(cron));
    }
}
