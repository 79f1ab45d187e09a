package dev.partita.manager.internal.launch;

import dev.partita.BusinessCalendar;
import dev.partita.manager.internal.day.Calendars;
import dev.partita.manager.internal.day.DayTable;
import dev.partita.manager.internal.run.DayRules;
import dev.partita.manager.internal.run.JobRules;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** Finds the business day in a run's parameters. */
public record LaunchDays(JobRules rules, KeyDefinitions definitions, Calendars calendars, DayTable table) {

    /** Returns null if the job has no day, or the run is from before it had one and names none. */
    @Nullable
    LocalDate of(String job, JobParameters parameters) {
        DayRules day = rules.of(job).day();
        return day == null
                ? null
                : DayRules.dateIn(valueOf(job, day, parameters)).orElse(null);
    }

    /** Refuses a new run of a job with a day, unless it is for a business day. */
    void requireBusinessDay(String job, JobParameters parameters) {
        DayRules day = rules.of(job).day();
        if (day == null) {
            return;
        }
        String value = valueOf(job, day, parameters);
        LocalDate date = dateIn("Parameter '%s', the day of job '%s',".formatted(day.parameter(), job), value);
        if (!calendarOf(day).isBusinessDay(date)) {
            throw Refusal.invalid(
                    "%s is no business day in the calendar '%s' of job '%s'. Choose another date, or change the calendar"
                            .formatted(date, day.calendar(), job));
        }
    }

    /** For callers that come by themselves. The day's work may have been done by hand. */
    public void requireNotPassedOver(String job, JobParameters parameters) {
        LocalDate date = of(job, parameters);
        if (date != null && table.isPassedOver(job, date)) {
            throw Refusal.invalid(
                    "Day %s of job '%s' has been passed over. To run it after all, launch it or restart its run"
                            .formatted(date, job));
        }
    }

    public BusinessCalendar calendarOf(DayRules day) {
        return calendars
                .find(day.calendar())
                .orElseThrow(() -> Refusal.invalid("This manager has no calendar '%s'".formatted(day.calendar())));
    }

    /** @param name what the caller has given the text as */
    public static LocalDate dateIn(String name, @Nullable String text) {
        return DayRules.dateIn(String.valueOf(text))
                .orElseThrow(() -> Refusal.invalid("%s is %s, but must be a date such as 2027-01-29, from 1900 to 2199"
                        .formatted(name, text == null ? "missing" : "'" + text + "'")));
    }

    private String valueOf(String job, DayRules day, JobParameters parameters) {
        return ParameterValues.meaningOf(parameters, definitions.of(job).typed())
                .getOrDefault(day.parameter(), "");
    }
}
