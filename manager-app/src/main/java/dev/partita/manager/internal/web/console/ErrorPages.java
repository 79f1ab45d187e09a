package dev.partita.manager.internal.web.console;

import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.Fault;
import dev.partita.manager.internal.launch.Refusal;
import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;

/** Answers the console's errors, and its unknown addresses, with a page. The application's own controllers are not affected. */
@Controller
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ErrorPages {

    private final Templates templates;

    ErrorPages(Templates templates) {
        this.templates = templates;
    }

    @GetMapping(ConsoleAutoConfiguration.BASE + "/{first:(?!api$).+}/**")
    @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it.
    void unknown() {
        throw Refusal.notFound("The console has no page at this address");
    }

    @ExceptionHandler
    ModelAndView refused(Refusal refusal) {
        String reason = String.valueOf(refusal.getMessage());
        return refusal.kind() == Refusal.Kind.NOT_FOUND
                ? page(HttpStatus.NOT_FOUND, "Not found", reason)
                : page(HttpStatus.BAD_REQUEST, "That cannot be shown", reason);
    }

    @ExceptionHandler
    ModelAndView notAllowed(ResponseStatusException e) {
        if (e.getStatusCode() != HttpStatus.FORBIDDEN) {
            throw e;
        }
        return page(HttpStatus.FORBIDDEN, "Not allowed", String.valueOf(e.getReason()));
    }

    @ExceptionHandler
    ModelAndView mistyped(MethodArgumentTypeMismatchException e) {
        return refused(Refusal.invalid("'%s' is not a valid %s".formatted(e.getValue(), e.getName())));
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class})
    ModelAndView unavailable(RuntimeException e) {
        if (!Fault.isTemporary(e)) {
            return refused(Encoding.refusalIn(e).map(Refusal::invalid).orElseThrow(() -> e));
        }
        return page(
                HttpStatus.SERVICE_UNAVAILABLE,
                "The database cannot be reached",
                "Runs go on from their checkpoints when it is back. This page tries again by itself.");
    }

    private ModelAndView page(HttpStatus status, String headline, String reason) {
        return new ModelAndView(
                templates.page("error", status),
                Map.of("headline", headline, "reason", reason, "passing", status.is5xxServerError()));
    }
}
