package dev.partita.manager.internal.day;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.declaration.Declarations;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/**
 * The calendars that a job or a schedule can name: this manager's {@link BusinessCalendar} beans, and those that any manager has
 * under {@code partita.calendars}.
 */
public final class Calendars implements SmartInitializingSingleton {

    /**
     * A calendar in the settings.
     *
     * @param dates the days without business, as 2027-12-24
     * @param weekend the days of each week without business
     */
    public record Closed(
            @DefaultValue List<String> dates,
            @DefaultValue({"SATURDAY", "SUNDAY"}) List<DayOfWeek> weekend) implements BusinessCalendar {
        @Override
        public boolean isBusinessDay(LocalDate day) {
            return !dates.contains(day.toString()) && !weekend.contains(day.getDayOfWeek());
        }
    }

    /** One manager's calendars. The settings override a bean of the same name. */
    private record Declared(Map<String, Closed> settings, List<String> beans) {}

    /** A calendar as several managers have it. A day is closed if any of them says so. */
    public record Combined(List<BusinessCalendar> versions) implements BusinessCalendar {
        @Override
        public boolean isBusinessDay(LocalDate day) {
            return versions.stream().allMatch(version -> version.isBusinessDay(day));
        }

        public boolean isClosedInAll(LocalDate day) {
            return versions.stream().noneMatch(version -> version.isBusinessDay(day));
        }
    }

    public static final Combined EVERY_DAY = new Combined(List.of(day -> true));

    private static final String SUBJECT = "calendars";

    private final Map<String, Closed> fromSettings = new TreeMap<>();
    private final Declarations declarations;
    private final ListableBeanFactory beans;

    Calendars(Environment environment, ListableBeanFactory beans, Declarations declarations) {
        this.declarations = declarations;
        this.beans = beans;
        Binder.get(environment)
                .bind(
                        "partita.calendars",
                        Bindable.mapOf(String.class, Closed.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()))
                .orElse(Map.of())
                .forEach((name, closed) -> fromSettings.put(
                        name,
                        new Closed(
                                closed.dates().stream()
                                        .map(date -> parse(name, date).toString())
                                        .sorted()
                                        .toList(),
                                closed.weekend().stream().sorted().toList())));
    }

    @Override
    public void afterSingletonsInstantiated() {
        declarations.declare(
                SUBJECT,
                new Declared(
                        fromSettings,
                        beanNames().stream()
                                .filter(name -> !fromSettings.containsKey(name))
                                .toList()));
    }

    public Set<String> names() {
        Set<String> names = beanNames();
        declarations
                .valuesOf(SUBJECT, Declared.class)
                .forEach(one -> names.addAll(one.settings().keySet()));
        return names;
    }

    /** Returns nothing if no manager has the calendar, or another has it as a bean that this one lacks. */
    public Optional<Combined> find(@Nullable String name) {
        if (name == null) {
            return Optional.of(EVERY_DAY);
        }
        List<Declared> declared = declarations.valuesOf(SUBJECT, Declared.class);
        List<BusinessCalendar> versions = new ArrayList<>();
        declared.forEach(one -> Optional.ofNullable(one.settings().get(name)).ifPresent(versions::add));
        if (declared.stream().anyMatch(one -> one.beans().contains(name))) {
            if (!beanNames().contains(name)) {
                return Optional.empty();
            }
            versions.add(beans.getBean(name, BusinessCalendar.class));
        }
        return versions.isEmpty() ? Optional.empty() : Optional.of(new Combined(versions));
    }

    private Set<String> beanNames() {
        return new TreeSet<>(List.of(beans.getBeanNamesForType(BusinessCalendar.class)));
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
