package dev.partita.manager.internal.schedule;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.launch.RunIdentity;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** One time at which a schedule fires, in the schedule's zone. */
record Firing(long schedule, ZonedDateTime at, BusinessCalendar calendar) {

    static final String PREVIOUS_BUSINESS_DAY = "{previousBusinessDay}";

    private static final Pattern DATE = Pattern.compile("\\{date([+-]\\d{1,4})?}");

    /** Returns the run's parameters: the schedule's with their dates filled in, and two that name the firing. */
    Map<String, Object> parameters(Map<String, Object> template) {
        Map<String, Object> values = new LinkedHashMap<>();
        template.forEach((name, value) -> values.put(name, value instanceof String text ? withDates(text) : value));
        values.put(RunIdentity.SCHEDULE_ID, schedule);
        values.put(RunIdentity.SCHEDULED_AT, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(at));
        return values;
    }

    private String withDates(String text) {
        String filled = text.contains(PREVIOUS_BUSINESS_DAY)
                ? text.replace(
                        PREVIOUS_BUSINESS_DAY,
                        Calendars.businessDayBefore(at.toLocalDate(), calendar).toString())
                : text;
        return DATE.matcher(filled)
                .replaceAll(found -> at.toLocalDate()
                        .plusDays(found.group(1) == null ? 0 : Integer.parseInt(found.group(1)))
                        .toString());
    }
}
