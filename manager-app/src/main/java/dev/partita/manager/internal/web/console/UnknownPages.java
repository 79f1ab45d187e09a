package dev.partita.manager.internal.web.console;

import dev.partita.manager.internal.launch.Refusal;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** Answers an address under the console that is no page. */
@Controller
final class UnknownPages {

    @GetMapping(ConsoleAutoConfiguration.BASE + "/{first:(?!api$).+}/**")
    @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it, and ErrorPages shows the refusal.
    void unknown() {
        throw Refusal.notFound("The console has no page at this address");
    }
}
