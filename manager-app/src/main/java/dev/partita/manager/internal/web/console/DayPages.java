package dev.partita.manager.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.partita.manager.internal.control.DayService;
import dev.partita.manager.internal.control.DayService.DayView;
import dev.partita.manager.internal.control.DayService.Range;
import dev.partita.manager.internal.launch.LaunchDays;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JobRules;
import dev.partita.manager.internal.web.access.Rights;
import dev.partita.manager.internal.web.api.JobView;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;
import org.springframework.web.util.UriUtils;

/** The grid of jobs by days, and the page that backfills or passes over a range of one job's days. */
@Controller
record DayPages(
        DayService service,
        JobRules rules,
        JobCatalog catalog,
        Launcher launcher,
        Secrets secrets,
        Templates templates) {

    /**
     * @param state its CSS class
     * @param path where it leads within the console; null for a closed day
     */
    record Cell(
            DayView day,
            String state,
            String words,
            @Nullable String path) {

        public String title() {
            return day.date() + ": " + words;
        }

        static Cell of(String job, DayView day) {
            String status = switch (day.status()) {
                case "COMPLETED" -> "done";
                case "STARTED", "STARTING", "STOPPING" -> day.waiting() ? "waiting" : "running";
                default -> day.status().toLowerCase(Locale.ROOT);
            };
            List<String> words = new ArrayList<>(List.of(status));
            if (day.late()) {
                words.add("late");
            }
            if (day.stale()) {
                words.add("stale");
            }
            String state = status.matches("done|running|waiting") ? words.get(words.size() - 1) : status;
            if (day.passedOverFor() != null) {
                words.add("passed over");
                state = "passed";
            }
            String path = day.runId() != null && !day.purged()
                    ? "/runs/" + day.runId()
                    : "/jobs/%1$s/days?from=%2$s&to=%2$s".formatted(UriUtils.encodePathSegment(job, UTF_8), day.date());
            return new Cell(day, state, String.join(", ", words), status.equals("closed") ? null : path);
        }
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/days")
    View grid(@RequestParam(defaultValue = "") String month, Model model) {
        LocalDate today = LocalDate.now(ZoneId.systemDefault());
        YearMonth shown =
                YearMonth.from(month.isEmpty() ? today : LaunchDays.dateIn("The month's first day", month + "-01"));
        Range range = new Range(shown.atDay(1), shown.atEndOfMonth());
        List<String> jobs = rules.days().keySet().stream()
                .filter(job ->
                        Rights.current().mayView(job) && catalog.find(job).isPresent())
                .toList();
        Map<String, List<Cell>> rows = new LinkedHashMap<>();
        service.days(jobs, range).forEach((job, days) -> rows.put(job, cellsOf(job, days)));
        model.addAttribute("month", shown)
                .addAttribute("monthName", shown.format(DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH)))
                .addAttribute("today", today)
                .addAttribute("dates", range.dates().toList())
                .addAttribute("rows", rows);
        return templates.page("days");
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs/{name}/days")
    View range(@PathVariable String name, @RequestParam String from, @RequestParam String to, Model model) {
        Range range = Range.of(from, to);
        List<Cell> cells = cellsOf(name, service.daysOf(name, range));
        model.addAttribute("job", JobView.of(launcher.job(name), secrets))
                .addAttribute(
                        "dayParameter", requireNonNull(rules.of(name).day()).parameter())
                .addAttribute("range", range)
                .addAttribute("month", YearMonth.from(range.from()))
                .addAttribute("cells", cells)
                .addAttribute("missing", count(cells, "missing"))
                .addAttribute("halted", count(cells, "failed|stopped"));
        return templates.page("range");
    }

    private static List<Cell> cellsOf(String job, List<DayView> days) {
        return days.stream().map(day -> Cell.of(job, day)).toList();
    }

    private static long count(List<Cell> cells, String states) {
        return cells.stream()
                .filter(cell -> cell.state().matches(states) && !cell.day().purged())
                .count();
    }
}
