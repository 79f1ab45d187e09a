package dev.partita.manager.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.ledger.query.StoredValues;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.day.Calendars;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.RunKey;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.schedule.Schedule;
import dev.partita.manager.internal.schedule.ScheduleTable;
import dev.partita.manager.internal.schedule.Schedules;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunView;
import dev.partita.manager.internal.view.RunViews;
import dev.partita.manager.internal.web.access.Rights;
import dev.partita.manager.internal.web.api.JobView;
import dev.partita.manager.internal.web.api.Page;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The jobs of this manager, the form that launches or schedules one, the schedules, and the firings that each has left out. */
@Controller
record JobPages(
        JobCatalog catalog,
        Launcher launcher,
        RunViews views,
        RunDetails details,
        StoredValues values,
        Schedules schedules,
        Calendars calendars,
        Secrets secrets,
        Templates templates) {

    private static final int LEFT_OUT_ON_A_PAGE = 100;

    /** @param last null if the job has never run */
    record Row(JobView job, @Nullable RunView last) {}

    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs")
    View jobs(Model model) {
        model.addAttribute(
                "rows",
                catalog.all().stream()
                        .filter(job -> Rights.current().mayView(job.getName()))
                        .map(job -> new Row(JobView.of(job, secrets), lastRunOf(job.getName())))
                        .toList());
        return templates.page("jobs");
    }

    /**
     * @param like a run whose parameters fill the form
     * @param schedule a schedule to edit
     */
    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs/{name}")
    View job(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable Long like,
            @RequestParam(required = false) @Nullable Long schedule,
            Model model) {
        Schedule edited = schedule == null ? null : schedules.one(schedule);
        Map<String, Object> given = new LinkedHashMap<>();
        List<String> texts = new ArrayList<>();
        Set<String> calendarNames = new TreeSet<>(calendars.names());
        if (edited != null) {
            Rights.current().requireViewerOf(edited.job());
            // If this manager lacks the schedule's calendar, saving the form must not drop it.
            if (edited.calendar() != null) {
                calendarNames.add(edited.calendar());
            }
            given.putAll(edited.parameters());
            given.keySet().stream()
                    .filter(key -> given.get(key) instanceof String)
                    .forEach(texts::add);
        } else if (like != null) {
            Run run = views.run(like);
            Rights.current().requireViewerOf(run.job());
            given.putAll(details.of(run).parameters());
            for (StoredValues.Parameter stored : values.parametersOf(run)) {
                // Every value in the form identifies the new run, so one that only named a firing would let its date
                // run twice.
                if (!stored.identifying() && RunKey.OF_A_FIRING.contains(stored.name())) {
                    given.remove(stored.name());
                } else if (stored.text()) {
                    texts.add(stored.name());
                }
            }
        }
        JobView job = JobView.of(launcher.job(name), secrets);
        model.addAttribute("job", job)
                .addAttribute("given", given)
                .addAttribute("others", undeclared(job, given, texts))
                .addAttribute("edited", edited)
                .addAttribute("zones", new TreeSet<>(ZoneId.getAvailableZoneIds()))
                .addAttribute("calendars", calendarNames);
        return templates.page("job");
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/schedules")
    View schedules(Model model) {
        model.addAttribute(
                "schedules",
                schedules.all().stream()
                        .filter(schedule -> Rights.current().mayView(schedule.job()))
                        .toList());
        return templates.page("schedules");
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/schedules/{id}")
    View schedule(@PathVariable long id, @RequestParam(required = false) @Nullable Long before, Model model) {
        Page<ScheduleTable.LeftOut> page = Page.read(
                LEFT_OUT_ON_A_PAGE,
                size -> schedules.leftOut(id, requireNonNullElse(before, Long.MAX_VALUE), size),
                ScheduleTable.LeftOut::id);
        model.addAttribute("schedule", schedules.one(id))
                .addAttribute("leftOut", page.items())
                .addAttribute("before", before)
                .addAttribute("next", page.next());
        return templates.page("schedule");
    }

    /** @param texts the names whose values get quotes, so that they stay texts */
    private static String undeclared(JobView job, Map<String, ?> given, List<String> texts) {
        return given.entrySet().stream()
                .filter(entry -> job.parameters().stream()
                        .noneMatch(declared -> declared.name().equals(entry.getKey())))
                .map(entry -> entry.getKey() + "="
                        + (texts.contains(entry.getKey()) ? "\"" + entry.getValue() + '"' : entry.getValue())
                        + "\n")
                .collect(Collectors.joining());
    }

    private @Nullable RunView lastRunOf(String job) {
        return views.page(Set.of(job), null, Long.MAX_VALUE, 1).stream()
                .findFirst()
                .orElse(null);
    }
}
