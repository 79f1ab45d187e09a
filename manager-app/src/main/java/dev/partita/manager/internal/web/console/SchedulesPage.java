package dev.partita.manager.internal.web.console;

import dev.partita.manager.internal.schedule.Schedules;
import dev.partita.manager.internal.web.access.Rights;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

/** The list of schedules. They are made on the page of their job, which knows the parameters. */
@Controller
record SchedulesPage(Schedules schedules, Templates templates) {

    @GetMapping(ConsoleAutoConfiguration.BASE + "/schedules")
    View schedules(Model model) {
        model.addAttribute(
                "schedules",
                schedules.all().stream()
                        .filter(schedule -> Rights.current().mayView(schedule.job()))
                        .toList());
        return templates.page("schedules");
    }
}
