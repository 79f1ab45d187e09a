package dev.partita.manager.internal.schedule;

import dev.partita.manager.internal.day.Calendars;
import dev.partita.manager.internal.schedule.ScheduleTable.Kind;
import dev.partita.manager.internal.schedule.ScheduleTable.LeftOut;
import dev.partita.manager.internal.schedule.ScheduleTable.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a schedule that is due moves on. One whose parameters name a date moves by one date at a time, so that each date gets
 * a run. Any other moves past all the firings that are due. Of those that it passes, the latest is to start a run.
 *
 * @param firing the time of the firing that is to start a run, if any is
 * @param next when the schedule is due again
 */
record Advance(List<LeftOut> leftOut, @Nullable Instant firing, Instant next) {

    /** Older dates are not made up for. */
    private static final Duration LONGEST_BACKLOG = Duration.ofDays(3_660);

    /** Returns nothing if the schedule is to wait for its last run to end. */
    static Optional<Advance> of(Row due, Timetable timetable, Calendars.Combined calendar, boolean takesTurns) {
        Instant first = timetable.firingFor(due.nextAt());
        Instant now = due.readAt();
        Optional<Advance> advance = first.isAfter(now)
                ? Optional.of(new Advance(List.of(), null, first))
                : from(first, due, timetable, calendar, takesTurns);
        return advance.map(made -> new Advance(made.leftOut(), made.firing(), timetable.nextCheck(made.next(), now)));
    }

    private static Optional<Advance> from(
            Instant first, Row due, Timetable timetable, Calendars.Combined calendar, boolean takesTurns) {
        Instant now = due.readAt();
        boolean dated = Firing.namesADate(due.parameters());
        Instant tooOld = timetable.endOf(timetable.dateOf(now.minus(LONGEST_BACKLOG)));
        if (dated && first.isBefore(tooOld)) {
            return leavingOut(Kind.MISSED, "Missed, and more than ten years ago", first, tooOld, timetable);
        }

        LocalDate day = timetable.dateOf(first);
        Instant until = dated && timetable.endOf(day).isBefore(now) ? timetable.endOf(day) : now;
        Instant latest = timetable.latestOnBusinessDay(first, until, calendar).orElse(null);
        if (latest == null) {
            String reason = "Skipped, because %s is no business day".formatted(day);
            if (!calendar.isClosedInAll(day)) {
                reason += " in some managers' calendar '%s'".formatted(due.calendar());
            } else if (timetable.followsCalendar()) {
                reason += ", and its month has none to fire on";
            } else if (timetable.firesRarelyAround(day)) {
                reason += ". To fire on a business day instead, use businessDay, or one day such as 15W or LW";
            } else {
                return leavingOut(Kind.CLOSED, reason, first, until, timetable);
            }
            return leavingOut(Kind.SKIPPED, reason, first, until, timetable);
        }

        Instant next = timetable.next(until);
        List<LeftOut> leftOut = new ArrayList<>();
        Instant earliest = timetable.firstOnBusinessDay(first, calendar);
        timetable
                .latestOnBusinessDay(earliest, latest.minusNanos(1), calendar)
                .ifPresent(last -> leftOut.add(LeftOut.of(
                        Kind.MISSED,
                        earliest,
                        last,
                        "Missed, because no manager could start it before the firing of %s was due".formatted(latest),
                        null)));
        // A run that takes turns is launched on time, so that it shows as waiting, and can be late. A backlog follows
        // one by one.
        if (!due.lastRunIsGoing() || (takesTurns && next.isAfter(now))) {
            return Optional.of(new Advance(leftOut, latest, next));
        }
        boolean isFirstOrLastOfItsDate = !first.isAfter(timetable.firstFrom(day)) || next.isAfter(timetable.endOf(day));
        if (dated && isFirstOrLastOfItsDate) {
            return Optional.empty();
        }
        String reason = "Skipped, because run %d had not ended".formatted(due.lastRun());
        leftOut.add(LeftOut.of(Kind.SKIPPED, latest, latest, reason, due.lastRun()));
        return Optional.of(new Advance(leftOut, null, next));
    }

    private static Optional<Advance> leavingOut(
            Kind kind, String reason, Instant first, Instant until, Timetable timetable) {
        LeftOut all = LeftOut.of(kind, first, timetable.latest(first, until), reason, null);
        return Optional.of(new Advance(List.of(all), null, timetable.next(until)));
    }
}
