package dev.partita.manager.internal.day;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.batch.core.BatchStatus.ABANDONED;
import static org.springframework.batch.core.BatchStatus.COMPLETED;
import static org.springframework.batch.core.BatchStatus.FAILED;
import static org.springframework.batch.core.BatchStatus.STARTED;

import dev.partita.manager.internal.run.DayRules;
import dev.partita.manager.internal.run.DayRules.Need;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;

/** In January 2027, the 2nd and 3rd are a weekend, and so are the 9th and 10th. */
class DayOrderTest {

    private final Map<String, DayRules> rules = new TreeMap<>(Map.of(
            "load", new DayRules("date", "bank", false, List.of()),
            "close", new DayRules("date", "bank", true, List.of()),
            "extract", new DayRules("date", null, true, List.of(new Need("load", false))),
            "monthEnd", new DayRules("date", "bank", false, List.of(new Need("extract", true)))));
    private final Map<String, NavigableMap<LocalDate, Day>> days = new HashMap<>();
    private final DayOrder order = new DayOrder(
            rules,
            day -> "lacking".equals(day.calendar())
                    ? null
                    : date -> day.calendar() == null || date.getDayOfWeek().getValue() <= 5,
            job -> days.computeIfAbsent(job, none -> new TreeMap<>()));

    @Test
    void aDayNamesTheEarliestDayThatHoldsItUp() {
        begun("close", 7, COMPLETED);
        waiting("close", 11, 12);

        assertThat(waitOf("close", 11)).isEqualTo("day 2027-01-08 of job 'close', which has no run");
        assertThat(waitOf("close", 12)).isEqualTo(waitOf("close", 11));

        begun("close", 8, FAILED);
        assertThat(waitOf("close", 12)).isEqualTo("day 2027-01-08 of job 'close', whose run 8 is FAILED");

        begun("close", 8, COMPLETED);
        assertThat(waitOf("close", 11)).isNull();
        assertThat(waitOf("close", 12)).contains("2027-01-11");
    }

    @Test
    void theFirstDayWaitsForNone() {
        waiting("close", 11);

        assertThat(waitOf("close", 11)).isNull();
    }

    @Test
    void anAbandonedDayHoldsUpTheRestUntilItIsPassedOver() {
        begun("close", 4, ABANDONED);
        waiting("close", 6);
        assertThat(waitOf("close", 6)).contains("2027-01-04", "ABANDONED");

        put("close", new Day(january(4), 4L, ABANDONED, true, "no input", null));
        assertThat(waitOf("close", 6)).contains("2027-01-05");

        put("close", new Day(january(5), null, null, false, "no input", null));
        assertThat(waitOf("close", 6)).isNull();
    }

    @Test
    void passingOverOneDayExcusesNoEarlierOne() {
        begun("close", 4, COMPLETED);
        put("close", new Day(january(6), null, null, false, "no input", null));
        waiting("close", 7);

        assertThat(waitOf("close", 7)).contains("2027-01-05");
    }

    @Test
    void aGapBeforeADayThatHasBegunHoldsUpNothingButAFailureThereDoes() {
        begun("close", 4, COMPLETED);
        begun("close", 7, COMPLETED);
        waiting("close", 8);
        assertThat(waitOf("close", 8)).isNull();

        begun("close", 4, STARTED);
        assertThat(waitOf("close", 8)).contains("2027-01-04");
    }

    @Test
    void aJobThatHasOptedOutWaitsForNoEarlierDay() {
        begun("load", 4, FAILED);
        waiting("load", 6);

        assertThat(waitOf("load", 6)).isNull();
    }

    @Test
    void aNeededDayIsWaitedForUnlessItsOwnCalendarHasItClosed() {
        assertThat(waitOf("extract", 4)).isEqualTo("day 2027-01-04 of job 'load', which has no run");
        assertThat(waitOf("extract", 3)).isNull();
    }

    @Test
    void aNeededMonthIncludesTheDaysAfterTheOwn() {
        IntStream.rangeClosed(1, 30).forEach(day -> begun("extract", day, COMPLETED));
        assertThat(waitOf("monthEnd", 29)).contains("2027-01-31");

        begun("extract", 31, COMPLETED);
        assertThat(waitOf("monthEnd", 29)).isNull();
    }

    @Test
    void whatThisManagerLacksIsWaitedFor() {
        rules.put("load", new DayRules("date", "lacking", false, List.of()));
        assertThat(waitOf("extract", 4)).contains("calendar 'lacking'");

        rules.remove("load");
        assertThat(waitOf("extract", 4)).contains("'load' has a day");
    }

    @Test
    void whatIsBuiltOnADayIsFoundThroughEveryEdgeAmongTheDaysThatHaveBegun() {
        IntStream.rangeClosed(4, 7).forEach(day -> {
            begun("load", day, COMPLETED);
            begun("close", day, COMPLETED);
            begun("extract", day, day == 7 ? FAILED : COMPLETED);
        });
        waiting("extract", 8);
        begun("monthEnd", 1, COMPLETED);
        put("monthEnd", new Day(LocalDate.of(2027, 2, 26), 99L, COMPLETED, true, null, null));

        assertThat(order.builtOn("load", january(6)))
                .isEqualTo(Map.of("extract", Set.of(january(6), january(7)), "monthEnd", Set.of(january(1))));
        assertThat(order.builtOn("close", january(7))).isEmpty();
    }

    @Test
    void aCycleIsNamed() {
        assertThat(DayOrder.cycleIn(rules)).isEmpty();

        rules.put(
                "load",
                new DayRules("date", null, true, List.of(new Need("close", false), new Need("monthEnd", false))));

        assertThat(DayOrder.cycleIn(rules)).contains(List.of("extract", "load", "monthEnd", "extract"));
    }

    private String waitOf(String job, int day) {
        return order.waitOf(job, january(day)).map(Wait::reason).orElse(null);
    }

    private void begun(String job, int day, BatchStatus status) {
        put(job, new Day(january(day), (long) day, status, true, null, null));
    }

    private void waiting(String job, int... dates) {
        IntStream.of(dates).forEach(day -> put(job, new Day(january(day), (long) day, STARTED, false, null, null)));
    }

    private void put(String job, Day day) {
        order.days().apply(job).put(day.date(), day);
    }

    private static LocalDate january(int day) {
        return LocalDate.of(2027, 1, day);
    }
}
