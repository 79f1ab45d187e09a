package dev.partita.manager.internal.web.console;

import dev.partita.manager.internal.schedule.ScheduleTable;
import dev.partita.manager.internal.schedule.Schedules;
import dev.partita.manager.internal.web.access.Rights;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** The list of schedules, and the firings that each has left out. Schedules are made on the page of their job, which knows the parameters. */
@Controller
record SchedulesPage(Schedules schedules, Templates templates) {

    private static final int PAGE = 100;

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
        List<ScheduleTable.LeftOut> found = schedules.leftOut(id, before == null ? Long.MAX_VALUE : before, PAGE + 1);
        model.addAttribute("schedule", schedules.one(id))
                .addAttribute("leftOut", found.stream().limit(PAGE).toList())
                .addAttribute("before", before)
                .addAttribute(
                        "next", found.size() > PAGE ? (Long) found.get(PAGE - 1).id() : null);
        return templates.page("schedule");
    }
}
