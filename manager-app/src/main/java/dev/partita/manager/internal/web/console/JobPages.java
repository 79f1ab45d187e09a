package dev.partita.manager.internal.web.console;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.RunControl;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.web.api.JobViews;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The jobs of this manager, and the form that launches one. */
@Controller
record JobPages(JobCatalog catalog, RunControl control, Ledger ledger, Templates templates) {

    /** @param last null if the job has never run */
    record Row(JobViews.JobView job, @Nullable Run last) {}

    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs")
    View jobs(Model model) {
        model.addAttribute(
                "rows",
                catalog.all().stream()
                        .map(job -> new Row(JobViews.of(job), lastRunOf(job.getName())))
                        .toList());
        return templates.page("jobs");
    }

    /** @param like a run whose parameters fill the form */
    @GetMapping(ConsoleAutoConfiguration.BASE + "/jobs/{name}")
    View job(@PathVariable String name, @RequestParam(required = false) @Nullable Long like, Model model) {
        model.addAttribute("job", JobViews.of(control.job(name)))
                .addAttribute("given", like == null ? Map.of() : ledger.values().parametersOf(control.run(like)));
        return templates.page("job");
    }

    private @Nullable Run lastRunOf(String job) {
        return ledger.runs().page(job, null, Long.MAX_VALUE, 1).stream()
                .findFirst()
                .orElse(null);
    }
}
