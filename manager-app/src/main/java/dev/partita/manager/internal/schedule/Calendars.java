package dev.partita.manager.internal.schedule;

import static java.util.Objects.requireNonNullElseGet;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.launch.Refusal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** The calendars that a schedule can name: {@link BusinessCalendar} beans, and those under {@code partita.calendars}. */
public final class Calendars {

    /**
     * A calendar in the settings.
     *
     * @param dates the days without business, as 2027-12-24
     * @param weekend the days of each week without business
     */
    record Closed(
            @DefaultValue List<String> dates,
            @DefaultValue({"SATURDAY", "SUNDAY"}) Set<DayOfWeek> weekend) {}

    static final BusinessCalendar EVERY_DAY = day -> true;

    private static final int LONGEST_CLOSURE_DAYS = 366;

    private final Map<String, BusinessCalendar> fromSettings = new TreeMap<>();
    private final ListableBeanFactory beans;

    Calendars(Environment environment, ListableBeanFactory beans) {
        this.beans = beans;
        Binder.get(environment)
                .bind(
                        "partita.calendars",
                        Bindable.mapOf(String.class, Closed.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()))
                .orElse(Map.of())
                .forEach((name, closed) -> {
                    Set<LocalDate> dates = closed.dates().stream()
                            .map(date -> parse(name, date))
                            .collect(Collectors.toSet());
                    fromSettings.put(
                            name,
                            day -> !dates.contains(day) && !closed.weekend().contains(day.getDayOfWeek()));
                });
    }

    public Set<String> names() {
        Set<String> names = new TreeSet<>(fromSettings.keySet());
        names.addAll(List.of(beans.getBeanNamesForType(BusinessCalendar.class)));
        return names;
    }

    BusinessCalendar named(@Nullable String name) {
        if (name == null) {
            return EVERY_DAY;
        }
        if (!names().contains(name)) {
            throw Refusal.invalid("This manager has no calendar '%s'. It has: %s".formatted(name, names()));
        }
        return requireNonNullElseGet(fromSettings.get(name), () -> beans.getBean(name, BusinessCalendar.class));
    }

    static LocalDate businessDayBefore(LocalDate from, BusinessCalendar calendar) {
        return Stream.iterate(from.minusDays(1), day -> day.minusDays(1))
                .limit(LONGEST_CLOSURE_DAYS)
                .filter(calendar::isBusinessDay)
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("The calendar has no business day in the year before " + from));
    }

    private static LocalDate parse(String calendar, String date) {
        try {
            return LocalDate.parse(date.strip());
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "partita.calendars.%s.dates has '%s', which is not a date like 2027-12-24"
                            .formatted(calendar, date));
        }
    }
}
