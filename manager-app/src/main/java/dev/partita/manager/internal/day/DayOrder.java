package dev.partita.manager.internal.day;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.run.DayRules;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which days a day is built on: the earlier ones of its job, and those that it needs of other jobs. A day waits for them, and
 * is stale if one of them runs after it has begun. This class reads and stores nothing itself.
 *
 * @param rules of each job that has a day
 * @param calendars gives null for a calendar that this manager lacks
 * @param days gives a job's days by date
 */
record DayOrder(
        Map<String, DayRules> rules,
        Function<DayRules, @Nullable BusinessCalendar> calendars,
        Function<String, NavigableMap<LocalDate, Day>> days) {

    Optional<Wait> waitOf(String job, LocalDate date) {
        DayRules own = rules.get(job);
        if (own == null) {
            return Optional.empty();
        }
        Stream<Wait> earlier = own.inOrder() ? waitForEarlierDays(job, date).stream() : Stream.empty();
        Stream<Wait> needed =
                own.needs().stream().flatMap(need -> waitForAll(need.job(), need.datesFor(date)).stream());
        return Stream.concat(earlier, needed).findFirst();
    }

    /**
     * A date without a run holds up only the days up to the next that has begun. So a calendar may forget old holidays, and a job
     * may have gaps from before it declared its day.
     */
    private Optional<Wait> waitForEarlierDays(String job, LocalDate date) {
        NavigableMap<LocalDate, Day> own = days.apply(job);
        LocalDate open = own.values().stream()
                .filter(day -> !day.isDone())
                .map(Day::date)
                .findFirst()
                .filter(date::isAfter)
                .orElse(date);
        LocalDate since = open;
        for (Day day : own.headMap(open, true).descendingMap().values()) {
            if (day.run() != null) {
                since = day.date();
            }
            if (day.begun()) {
                break;
            }
        }
        return waitForAll(job, since.datesUntil(open.isBefore(date) ? open.plusDays(1) : date));
    }

    private Optional<Wait> waitForAll(String job, Stream<LocalDate> dates) {
        DayRules ofJob = rules.get(job);
        if (ofJob == null) {
            return Optional.of(new Wait("a manager on which the job '%s' has a day".formatted(job), null));
        }
        BusinessCalendar calendar = calendars.apply(ofJob);
        if (calendar == null) {
            return Optional.of(new Wait("a manager that has the calendar '%s'".formatted(ofJob.calendar()), null));
        }
        Map<LocalDate, Day> known = days.apply(job);
        return dates.filter(date -> Optional.ofNullable(known.get(date))
                        .map(day -> !day.isDone())
                        .orElseGet(() -> calendar.isBusinessDay(date)))
                .findFirst()
                .map(date -> waitFor(job, date, known.get(date)));
    }

    private static Wait waitFor(String job, LocalDate date, @Nullable Day day) {
        return day == null
                ? new Wait("day %s of job '%s', which has no run".formatted(date, job), null)
                : new Wait(
                        "day %s of job '%s', whose run %d is %s".formatted(date, job, day.run(), day.status()),
                        day.run());
    }

    /** Returns the days that have begun and are built on this one, directly or not, by job. */
    Map<String, Set<LocalDate>> builtOn(String job, LocalDate date) {
        Map<String, Set<LocalDate>> found = new TreeMap<>();
        addBuiltOn(job, new TreeSet<>(Set.of(date)), found);
        found.values().removeIf(Set::isEmpty);
        return found;
    }

    private void addBuiltOn(String source, NavigableSet<LocalDate> changed, Map<String, Set<LocalDate>> found) {
        rules.forEach((job, own) -> {
            List<DayRules.Need> needs = own.needs().stream()
                    .filter(need -> need.job().equals(source))
                    .toList();
            boolean follows = job.equals(source) && own.inOrder();
            if (!follows && needs.isEmpty()) {
                return;
            }
            NavigableSet<LocalDate> added = new TreeSet<>();
            for (Day day :
                    days.apply(job).tailMap(changed.first().withDayOfMonth(1)).values()) {
                boolean isBuiltOn = (follows && day.date().isAfter(changed.first()))
                        || needs.stream()
                                .anyMatch(need -> need.datesFor(day.date()).anyMatch(changed::contains));
                if (day.begun()
                        && isBuiltOn
                        && found.computeIfAbsent(job, none -> new TreeSet<>()).add(day.date())) {
                    added.add(day.date());
                }
            }
            if (!added.isEmpty()) {
                addBuiltOn(job, added, found);
            }
        });
    }

    /** Returns jobs of which each needs the next. The first is also the last. */
    static Optional<List<String>> cycleIn(Map<String, DayRules> rules) {
        Set<String> visited = new HashSet<>();
        return rules.keySet().stream()
                .flatMap(job -> cycleFrom(List.of(), job, rules, visited).stream())
                .findFirst();
    }

    private static Optional<List<String>> cycleFrom(
            List<String> before, String job, Map<String, DayRules> rules, Set<String> visited) {
        List<String> path = Stream.concat(before.stream(), Stream.of(job)).toList();
        if (before.contains(job)) {
            return Optional.of(path.subList(before.indexOf(job), path.size()));
        }
        return Stream.ofNullable(visited.add(job) ? rules.get(job) : null)
                .flatMap(own -> own.needs().stream())
                .flatMap(need -> cycleFrom(path, need.job(), rules, visited).stream())
                .findFirst();
    }
}
