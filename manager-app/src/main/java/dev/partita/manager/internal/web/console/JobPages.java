package dev.partita.manager.internal.web.console;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.RunKey;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.schedule.Calendars;
import dev.partita.manager.internal.schedule.Schedule;
import dev.partita.manager.internal.schedule.Schedules;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunView;
import dev.partita.manager.internal.view.RunViews;
import dev.partita.manager.internal.web.access.Rights;
import dev.partita.manager.internal.web.api.JobViews;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The jobs of this manager, and the form that launches one. */
@Controller
record JobPages(
        JobCatalog catalog,
        Launcher launcher,
        RunViews views,
        RunDetails details,
        Schedules schedules,
        Calendars calendars,
        Secrets secrets,
        Templates templates) {

    /** @param last null if the job has never run */
    record Row(JobViews.JobView job, @Nullable RunView last) {}

    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs")
    View jobs(Model model) {
        model.addAttribute(
                "rows",
                catalog.all().stream()
                        .filter(job -> Rights.current().mayView(job.getName()))
                        .map(job -> new Row(JobViews.of(job, secrets), lastRunOf(job.getName())))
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
        if (edited != null || like != null) {
            Rights.current()
                    .requireViewerOf(
                            edited != null
                                    ? edited.job()
                                    : views.run(requireNonNull(like)).job());
        }
        Map<String, ?> given =
                edited != null ? edited.parameters() : like == null ? Map.of() : parametersLike(views.run(like));
        List<String> texts = edited == null && like != null
                ? details.of(like).namesOfTextParameters()
                : given.keySet().stream()
                        .filter(key -> given.get(key) instanceof String)
                        .toList();
        JobViews.JobView job = JobViews.of(launcher.job(name), secrets);
        model.addAttribute("job", job)
                .addAttribute("given", given)
                .addAttribute("others", undeclared(job, given, texts))
                .addAttribute("edited", edited)
                .addAttribute("zones", new TreeSet<>(ZoneId.getAvailableZoneIds()))
                .addAttribute("calendars", calendars.names());
        return templates.page("job");
    }

    /** Every value in the form identifies the new run, so one that only named a firing would let its date run twice. */
    private Map<String, ?> parametersLike(Run run) {
        Map<String, ?> parameters = new LinkedHashMap<>(details.of(run).parameters());
        details.of(run).namesOfNonIdentifyingParameters().stream()
                .filter(RunKey.OF_A_FIRING::contains)
                .forEach(parameters::remove);
        return parameters;
    }

    /** @param texts the names whose values get quotes, so that they stay texts */
    private static String undeclared(JobViews.JobView job, Map<String, ?> given, List<String> texts) {
        return given.entrySet().stream()
                .filter(entry -> job.parameters().stream()
                        .noneMatch(declared -> declared.name().equals(entry.getKey())))
                .map(entry -> entry.getKey() + "="
                        + (texts.contains(entry.getKey()) ? "\"" + entry.getValue() + '"' : entry.getValue())
                        + "\n")
                .collect(Collectors.joining());
    }

    private @Nullable RunView lastRunOf(String job) {
        return views.lastOf(job).map(views::of).orElse(null);
    }
}
