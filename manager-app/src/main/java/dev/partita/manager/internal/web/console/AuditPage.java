package dev.partita.manager.internal.web.console;

import dev.partita.manager.internal.audit.AuditTable;
import dev.partita.manager.internal.launch.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.View;

/** Who did what, newest first. */
@Controller
final class AuditPage {

    private static final int PAGE = 50;

    private final Secrets secrets;
    private final Templates templates;

    AuditPage(Secrets secrets, Templates templates) {
        this.secrets = secrets;
        this.templates = templates;
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/audit")
    View audit(@RequestParam(required = false) @Nullable Long before, Model model) {
        List<AuditTable.Entry> found = secrets.auditPage(before == null ? Long.MAX_VALUE : before, PAGE + 1);
        model.addAttribute("entries", found.stream().limit(PAGE).toList())
                .addAttribute("before", before)
                .addAttribute(
                        "next", found.size() > PAGE ? (Long) found.get(PAGE - 1).id() : null);
        return templates.page("audit");
    }
}
