package dev.partita.manager.internal.web.console;

import dev.partita.manager.internal.report.Reports;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.View;

/** A run's report, for an auditor to read or print. */
@Controller
record ReportPage(Reports reports, Templates templates) {

    @GetMapping(ConsoleAutoConfiguration.BASE + "/runs/{id}/report")
    View report(@PathVariable long id, Model model) {
        model.addAttribute("report", reports.of(id));
        return templates.page("report");
    }
}
