package dev.partita.manager.internal.schedule;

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
    static Optional<Advance> of(Row due, Timetable timetable, Calendars.Combined calendar, boolean oneAtATime) {
        Instant first = due.nextAt();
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
            return calendar.isClosedInAll(day)
                    ? leavingOut(
                            Kind.CLOSED,
                            "Skipped, because %s is no business day".formatted(day),
                            first,
                            until,
                            timetable)
                    : leavingOut(
                            Kind.SKIPPED,
                            "Skipped, because %s is no business day in some managers' calendar '%s'"
                                    .formatted(day, due.calendar()),
                            first,
                            until,
                            timetable);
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
        // A run that waits its turn holds a thread, so the dates of a backlog are not all launched at once.
        if (!due.lastRunIsGoing() || (oneAtATime && next.isAfter(now))) {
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
