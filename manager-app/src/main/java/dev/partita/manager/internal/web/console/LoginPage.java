package dev.partita.manager.internal.web.console;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.SessionAttribute;
import org.springframework.web.servlet.View;

/** The login form of the -exec jar. An application that embeds the manager provides its own login. */
@Controller
@ConditionalOnBean(name = LoginPage.LOGINS)
final class LoginPage {

    static final String LOGINS = "partitaLogins";

    private static final String PROVIDERS = "partitaLoginProviders";

    private final Templates templates;
    private final BeanFactory beans;

    LoginPage(Templates templates, BeanFactory beans) {
        this.beans = beans;
        this.templates = templates;
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/login")
    View login(
            @RequestParam(required = false) @Nullable String failed,
            @SessionAttribute(name = "partita.failedName", required = false) @Nullable String name,
            Model model) {
        model.addAttribute(
                        "providers",
                        beans.containsBean(PROVIDERS)
                                ? beans.getBean(PROVIDERS, Supplier.class).get()
                                : Map.of())
                .addAttribute("failed", failed)
                .addAttribute("name", failed == null ? null : name);
        return templates.page("login");
    }

    @GetMapping("/")
    View home() {
        return Templates.HOME;
    }
}
