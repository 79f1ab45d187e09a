package dev.partita.manager.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.partita.BusinessCalendar;
import dev.partita.TypedParameters;
import dev.partita.manager.internal.launch.LaunchParameters;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.RunKey;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;

/** One time at which a schedule fires, in the schedule's zone. */
record Firing(long schedule, ZonedDateTime at, BusinessCalendar calendar) {

    static final String PREVIOUS_BUSINESS_DAY = "{previousBusinessDay}";

    private static final int LONGEST_CLOSURE_DAYS = 366;
    private static final Pattern DATE = Pattern.compile("\\{date([+-]\\d{1,4})?}");

    static boolean namesADate(Map<String, Object> template) {
        return template.values().stream().anyMatch(Firing::hasPlaceholder);
    }

    private static boolean hasPlaceholder(Object value) {
        return value instanceof String text
                && (text.contains(PREVIOUS_BUSINESS_DAY) || DATE.matcher(text).find());
    }

    /**
     * Returns the run's parameters. If the firing is the only one for its date, the date alone tells its run from the others.
     * The firing's own two parameters then do not identify the run, so that a launch by hand for that date means the same one.
     */
    JobParameters forLaunch(Job job, Map<String, Object> values, Map<String, Object> template, Timetable timetable) {
        JobParameters given = LaunchParameters.fromJson(job, values);
        if (timetable.firesSeveralTimesOn(at.toLocalDate())
                || template.entrySet().stream()
                        .noneMatch(entry -> hasPlaceholder(entry.getValue()) && identifies(job, entry.getKey()))) {
            return given;
        }
        return new JobParametersBuilder(given)
                .addLong(RunKey.SCHEDULE_ID, schedule, false)
                .addString(RunKey.SCHEDULED_AT, requireNonNull(given.getString(RunKey.SCHEDULED_AT)), false)
                .toJobParameters();
    }

    /** On a job with declared parameters, a stray one makes no new run. */
    private static boolean identifies(Job job, String parameter) {
        return !(job.getJobParametersValidator() instanceof TypedParameters<?> typed) || typed.declares(parameter);
    }

    /** Returns the values of the run's parameters: the schedule's with their dates filled in, and two that name the firing. */
    Map<String, Object> parameters(Map<String, Object> template) {
        Map<String, Object> values = new LinkedHashMap<>();
        template.forEach((name, value) -> values.put(name, value instanceof String text ? withDates(text) : value));
        values.put(RunKey.SCHEDULE_ID, schedule);
        values.put(RunKey.SCHEDULED_AT, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(at));
        return values;
    }

    private String withDates(String text) {
        String filled = text.contains(PREVIOUS_BUSINESS_DAY)
                ? text.replace(
                        PREVIOUS_BUSINESS_DAY,
                        businessDayBefore(at.toLocalDate(), calendar).toString())
                : text;
        return DATE.matcher(filled)
                .replaceAll(found -> at.toLocalDate()
                        .plusDays(found.group(1) == null ? 0 : Integer.parseInt(found.group(1)))
                        .toString());
    }

    static LocalDate businessDayBefore(LocalDate from, BusinessCalendar calendar) {
        return Stream.iterate(from.minusDays(1), day -> day.minusDays(1))
                .limit(LONGEST_CLOSURE_DAYS)
                .filter(calendar::isBusinessDay)
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("The calendar has no business day in the year before " + from));
    }
}
