package dev.partita.manager.internal.web.api;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.ledger.history.AuditTable;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.Principal;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Records each successful change made through the API or the console. Of a request's body it keeps only the
 * reason: the rest may hold secrets.
 */
final class Auditor implements HandlerInterceptor {

    private static final Logger log = LoggerFactory.getLogger(Auditor.class);
    private static final Set<String> READING = Set.of("GET", "HEAD", "OPTIONS", "TRACE");
    private static final String REASON = Auditor.class.getName() + ".reason";

    private final AuditTable audit;

    Auditor(AuditTable audit) {
        this.audit = audit;
    }

    /** Adds the reason to the record of the request on this thread. */
    static void noteReason(@Nullable String reason) {
        if (reason != null && !reason.isBlank()) {
            RequestContextHolder.currentRequestAttributes()
                    .setAttribute(REASON, reason, RequestAttributes.SCOPE_REQUEST);
        }
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        Principal user = request.getUserPrincipal();
        boolean granted = failure == null
                && response.getStatus() < 400
                && request.getAttribute(DispatcherServlet.EXCEPTION_ATTRIBUTE) == null;
        if (user == null || !granted || READING.contains(request.getMethod())) {
            return;
        }
        String action = actionOf(request, response);
        try {
            audit.add(user.getName(), action, (String) request.getAttribute(REASON));
        } catch (DataAccessException e) {
            log.warn(
                    "Could not record that '{}' did {}: {}",
                    user.getName().replaceAll("\\p{Cntrl}", "?"),
                    action,
                    e.getMostSpecificCause().getMessage());
        }
    }

    /**
     * Describes the request. If it created something, the Location header is added, because only that has the new id.
     */
    private static String actionOf(HttpServletRequest request, HttpServletResponse response) {
        String path = request.getRequestURI().substring(request.getContextPath().length());
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        String location = requireNonNullElse(response.getHeader(HttpHeaders.LOCATION), "");
        String target = location.substring(Math.max(0, location.indexOf("/partita/")));
        return request.getMethod() + " " + path + query
                + (target.isEmpty() || path.startsWith(target + "/") ? "" : " -> " + target);
    }
}
