package dev.partita.manager.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.day.Calendars;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimetableTest {

    @Test
    void newTimesKeepTheDatesThatHaveNotFiredUnlessTheyNameOtherDates() {
        Timetable late = Timetable.of("0 0 23 * * *", "UTC");
        Timetable early = Timetable.of("0 0 1 * * MON-FRI", "UTC");
        Instant wednesdayNoon = Instant.parse("2027-03-03T12:00:00Z");

        assertThat(early.firingInPlaceOf(late, Instant.parse("2027-03-03T23:00:00Z"), wednesdayNoon))
                .contains(Instant.parse("2027-03-03T01:00:00Z"));
        assertThat(early.firingInPlaceOf(late, Instant.parse("2027-03-01T23:00:00Z"), wednesdayNoon))
                .contains(Instant.parse("2027-03-01T01:00:00Z"));
        assertThat(early.firingInPlaceOf(late, Instant.parse("2027-02-28T23:00:00Z"), wednesdayNoon))
                .as("a Sunday is waiting")
                .isEmpty();
        assertThat(late.firingInPlaceOf(early, Instant.parse("2027-03-04T01:00:00Z"), wednesdayNoon))
                .as("today has fired")
                .isEmpty();
        assertThat(early.firingInPlaceOf(Timetable.of("@hourly", "UTC"), wednesdayNoon, wednesdayNoon))
                .as("today has had earlier firings")
                .isEmpty();
    }

    @Test
    void aFiringThatWasMissedOnTheLastBusinessDayIsMadeUpForOnAClosedOne() {
        BusinessCalendar bank =
                new Calendars.Closed(List.of("2027-01-29"), List.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY));
        Timetable nightly = Timetable.of("0 0 2 * * *", "UTC");
        Instant friday = Instant.parse("2027-01-29T02:00:00Z");
        Instant sunday = Instant.parse("2027-01-31T12:00:00Z");

        assertThat(nightly.latestOnBusinessDay(friday, sunday, bank)).isEmpty();
        assertThat(nightly.latestOnBusinessDay(Instant.parse("2027-01-27T02:00:00Z"), sunday, bank))
                .hasValue(Instant.parse("2027-01-28T02:00:00Z"));
        assertThat(nightly.firstOnBusinessDay(friday, bank)).isEqualTo("2027-02-01T02:00:00Z");
        assertThat(Firing.businessDayBefore(LocalDate.parse("2027-02-01"), bank))
                .isEqualTo("2027-01-28");
    }

    private static final String BERLIN = "Europe/Berlin";

    @Test
    void aTimeThatTheClocksSkipFiresAtTheChange() {
        assertThat(firings("0 30 2 * * *", BERLIN, "2027-03-27T00:00+01:00", 3))
                .containsExactly("2027-03-27T02:30+01:00", "2027-03-28T03:00+02:00", "2027-03-29T02:30+02:00");
    }

    @Test
    void severalSkippedTimesFireOnce() {
        assertThat(firings("0 0,30 2,3 * * *", BERLIN, "2027-03-28T00:00+01:00", 2))
                .containsExactly("2027-03-28T03:00+02:00", "2027-03-28T03:30+02:00");
    }

    @Test
    void aTimeThatComesTwiceFiresTheFirstTime() {
        assertThat(firings("0 30 2 * * *", BERLIN, "2027-10-31T00:00+02:00", 2))
                .containsExactly("2027-10-31T02:30+02:00", "2027-11-01T02:30+01:00");
        assertThat(firings("0 30 2 * * *", BERLIN, "2027-10-31T02:10+01:00", 1))
                .containsExactly("2027-11-01T02:30+01:00");
    }

    @Test
    void anHourlyScheduleKeepsItsPaceThroughBothChanges() {
        assertThat(firings("@hourly", BERLIN, "2027-10-31T01:30+02:00", 3))
                .containsExactly("2027-10-31T02:00+02:00", "2027-10-31T02:00+01:00", "2027-10-31T03:00+01:00");
        assertThat(firings("30 * * * *", BERLIN, "2027-03-28T01:00+01:00", 2))
                .containsExactly("2027-03-28T01:30+01:00", "2027-03-28T03:30+02:00");
    }

    @Test
    void aDayWithoutAMidnightStillHasItsFiring() {
        assertThat(firings("@daily", "America/Sao_Paulo", "2018-11-03T12:00-03:00", 2))
                .containsExactly("2018-11-04T01:00-02:00", "2018-11-05T00:00-02:00");
    }

    @Test
    void aTimeThatIsSkippedAtTheEndOfADayKeepsItsDate() {
        assertThat(firings("0 30 23 * * *", "America/Nuuk", "2027-03-27T12:00-02:00", 2))
                .containsExactly("2027-03-27T22:59:59-02:00", "2027-03-28T23:30-01:00");
    }

    @Test
    void aDailyFiringIsTheOnlyOneOfItsDateWhenTheClocksChangeToo() {
        for (LocalDate day : List.of(LocalDate.of(2027, 3, 28), LocalDate.of(2027, 10, 31))) {
            assertThat(Timetable.of("0 30 2 * * *", BERLIN).firesSeveralTimesOn(day))
                    .isFalse();
            assertThat(Timetable.of("@daily", BERLIN).firesSeveralTimesOn(day)).isFalse();
            assertThat(Timetable.of("0 0 0,23 * * *", BERLIN).firesSeveralTimesOn(day))
                    .isTrue();
        }
    }

    @Test
    void ofManyMissedFiringsOnlyTheLatestCounts() {
        Instant due = Instant.parse("2020-01-01T02:00:00Z");
        Instant now = Instant.parse("2027-06-10T01:59:59.5Z");

        assertThat(Timetable.of("0 0 2 * * *", "UTC").latest(due, now)).isEqualTo("2027-06-09T02:00:00Z");
        assertThat(Timetable.of("* * * * * *", "UTC").latest(due, now)).isEqualTo("2027-06-10T01:59:59Z");
        assertThat(Timetable.of("0 0 2 * * *", "UTC").latest(due, due.plusSeconds(5)))
                .isEqualTo(due);
    }

    @Test
    void badExpressionsAndZonesAreNamed() {
        assertThatThrownBy(() -> Timetable.of("0 0 25 * * *", "UTC"))
                .hasMessageContaining("'0 0 25 * * *' is not a cron");
        assertThatThrownBy(() -> Timetable.of("", "UTC")).hasMessageContaining("is not a cron");
        assertThatThrownBy(() -> Timetable.of("@daily", "Mars/Olympus"))
                .hasMessageContaining("'Mars/Olympus' is not a time zone");
        assertThatThrownBy(() -> Timetable.of("0 0 0 30 2 *", "UTC").next(Instant.EPOCH))
                .hasMessageContaining("never fires");
    }

    @Test
    void aDayLongBeforeTheLastIsRefusedOrAlwaysMovesOn() {
        assertThatThrownBy(() -> Timetable.of("0 0 0 L-40 * *", "UTC")).hasMessageContaining("at most 30 days");
        assertThat(firings("0 0 0 L-30 * *", "UTC", "2027-01-02T00:00Z", 24))
                .isSorted()
                .doesNotHaveDuplicates()
                .contains("2027-03-01T00:00Z", "2027-05-01T00:00Z");
    }

    @Test
    void aSchedulerThatLooksEveryMinuteFiresOnceOnEachDayThroughBothChanges() {
        Timetable nightly = Timetable.of("0 30 2 * * *", BERLIN);
        for (String start : List.of("2027-03-26", "2027-10-29")) {
            LocalDate first = LocalDate.parse(start);
            Instant now = first.atStartOfDay(nightly.zone()).toInstant();
            List<Object> days = new ArrayList<>();
            for (Instant due = nightly.next(now); days.size() < 4; now = now.plusSeconds(60)) {
                if (!due.isAfter(now)) {
                    Instant at = nightly.latestOnBusinessDay(due, now, Calendars.EVERY_DAY)
                            .orElseThrow();
                    days.add(new Firing(1, at.atZone(nightly.zone()), Calendars.EVERY_DAY)
                            .parameters(Map.of("day", "{date}"))
                            .get("day"));
                    due = nightly.next(now);
                }
            }
            assertThat(days)
                    .isEqualTo(first.datesUntil(first.plusDays(4))
                            .map(LocalDate::toString)
                            .toList());
        }
    }

    @Test
    void aFiringsDateIsThatOfItsZone() {
        Firing firing =
                new Firing(7, Instant.parse("2027-02-28T23:30:00Z").atZone(ZoneId.of(BERLIN)), Calendars.EVERY_DAY);

        assertThat(firing.parameters(Map.of("date", "{date}", "file", "/in/{date-1}.csv", "other", "{dates}", "n", 4)))
                .isEqualTo(Map.of(
                        "date",
                        "2027-03-01",
                        "file",
                        "/in/2027-02-28.csv",
                        "other",
                        "{dates}",
                        "n",
                        4,
                        "scheduleId",
                        7L,
                        "scheduledAt",
                        "2027-03-01T00:30:00+01:00"));
    }

    private static List<String> firings(String cron, String zone, String after, int count) {
        Timetable timetable = Timetable.of(cron, zone);
        return Stream.iterate(OffsetDateTime.parse(after).toInstant(), timetable::next)
                .skip(1)
                .limit(count)
                .map(at -> at.atZone(timetable.zone()).toOffsetDateTime().toString())
                .toList();
    }
}
