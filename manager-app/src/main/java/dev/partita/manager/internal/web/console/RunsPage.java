package dev.partita.manager.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.view.RunDetails;
import dev.partita.manager.internal.view.RunView;
import dev.partita.manager.internal.view.RunViews;
import dev.partita.manager.internal.web.access.Rights;
import dev.partita.manager.internal.web.api.Page;
import dev.partita.manager.internal.web.api.RunRates;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The list of runs, newest first. */
@Controller
record RunsPage(
        RunTable runTable,
        RunViews views,
        RunDetails details,
        RunRates rates,
        JobCatalog catalog,
        Templates templates) {

    private static final int PAGE = 25;

    record Row(RunView run, Map<String, String> parameters, RunRates.Pace pace) {}

    @GetMapping({ConsoleAutoConfiguration.BASE, ConsoleAutoConfiguration.BASE + "/runs"})
    View home() {
        return Templates.HOME;
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/")
    View runs(
            @RequestParam(defaultValue = "") String job,
            @RequestParam(required = false) @Nullable BatchStatus status,
            @RequestParam(required = false) @Nullable Long before,
            Model model) {
        Set<String> jobs = Rights.current().visibleJobs(job.isEmpty() ? null : job);
        Page<Run> page = Page.read(
                PAGE, size -> runTable.page(jobs, status, requireNonNullElse(before, Long.MAX_VALUE), size), Run::id);
        model.addAttribute("rows", rows(page.items()))
                .addAttribute("next", page.next())
                .addAttribute("before", before)
                .addAttribute("job", job)
                .addAttribute("status", status == null ? "" : status.name())
                .addAttribute(
                        "jobs",
                        catalog.all().stream()
                                .map(Job::getName)
                                .filter(Rights.current()::mayView)
                                .toList());
        return templates.page("runs");
    }

    private List<Row> rows(List<Run> runs) {
        List<RunView> seen = views.of(runs);
        return IntStream.range(0, runs.size())
                .mapToObj(i -> new Row(seen.get(i), details.of(runs.get(i)).parameters(), rates.of(seen.get(i))))
                .toList();
    }
}
