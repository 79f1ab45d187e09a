package dev.partita.manager.internal.web.access;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.ScheduleTable;
import dev.partita.internal.model.Run;
import dev.partita.internal.standalone.AccessProperties;
import dev.partita.manager.internal.run.JobRules;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.Authentication;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/**
 * Checks each request against the authorities in the settings. The application's own rules decide who is logged in. A route
 * that belongs to no job needs an authority for the whole cluster, unless it is listed here.
 */
public final class AccessCheck implements HandlerInterceptor, SmartInitializingSingleton {
    private static final String PREFIX = ".*/partita(?:/api/v1)?";

    /** A route below one job, run or schedule, with the name of the variable that says which. */
    private static final Pattern OF_ONE = Pattern.compile(PREFIX + "/(jobs|runs|schedules)/\\{(\\w+)}.*");

    /** Their handlers leave out, or refuse, the jobs that the login has no authority for. */
    private static final Pattern OF_SEVERAL = Pattern.compile(PREFIX + "(/|/jobs|/runs|/schedules|/openapi)?");

    private static final boolean HAS_SPRING_SECURITY = ClassUtils.isPresent(
            "org.springframework.security.core.Authentication", AccessCheck.class.getClassLoader());

    private final AccessProperties settings;
    private final Ledger ledger;
    private final boolean hasOnlyOwnLogins;
    private final Supplier<Map<String, JobRules.Authorities>> byJob;

    public AccessCheck(AccessProperties settings, JobRules rules, Ledger ledger, BeanFactory beans) {
        this.settings = settings;
        this.ledger = ledger;
        this.hasOnlyOwnLogins = beans.containsBean("partitaLogins") && !beans.containsBean("partitaProviderLogins");
        this.byJob = SingletonSupplier.of(rules::authorities);
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (namesNoAuthority() && !hasOnlyOwnLogins) {
            LoggerFactory.getLogger(AccessCheck.class)
                    .warn(
                            "Every login that reaches /partita may launch and stop jobs. Name those who may in partita.security.operator-authorities.");
        }
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getUserPrincipal() == null) {
            throw new ResponseStatusException(HttpStatus.UNAUTHORIZED, "Partita needs a login");
        }
        String route = String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
        Rights rights = rightsOf(request, route);
        request.setAttribute(Rights.ATTRIBUTE, rights);
        boolean reads = request.getMethod().matches("GET|HEAD");
        if (OF_SEVERAL.matcher(route).matches() && !(reads ? rights.viewedJobs() : rights.operatedJobs()).isEmpty()) {
            return true;
        }
        if (reads) {
            rights.requireViewerOf(rights.jobOfRequest());
        } else {
            rights.requireOperatorOf(rights.jobOfRequest());
        }
        return true;
    }

    private boolean namesNoAuthority() {
        return settings.operatorAuthorities().isEmpty()
                && settings.viewerAuthorities().isEmpty()
                && byJob.get().isEmpty();
    }

    private Rights rightsOf(HttpServletRequest request, String route) {
        boolean readOnly = request.isUserInRole(AccessProperties.VIEWER_ROLE);
        boolean operator = namesNoAuthority() || hasAny(request, settings.operators());
        Set<String> operated = jobsWhere(granted -> !readOnly && hasAny(request, granted.operators()));
        Set<String> viewed =
                jobsWhere(granted -> hasAny(request, granted.operators()) || hasAny(request, granted.viewers()));
        return new Rights(
                operator || hasAny(request, settings.viewers()),
                operator && !readOnly,
                viewed,
                operated,
                viewed.isEmpty() ? null : jobOf(request, route).orElse(null));
    }

    private Set<String> jobsWhere(Predicate<JobRules.Authorities> test) {
        return byJob.get().entrySet().stream()
                .filter(job -> test.test(job.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private Optional<String> jobOf(HttpServletRequest request, String route) {
        Matcher one = OF_ONE.matcher(route);
        if (!one.matches()
                || !(request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
                        instanceof Map<?, ?> variables)) {
            return Optional.empty();
        }
        String which = String.valueOf(variables.get(one.group(2)));
        Optional<Long> id =
                Optional.of(which).filter(text -> text.matches("\\d{1,18}")).map(Long::valueOf);
        return switch (one.group(1)) {
            case "runs" -> id.flatMap(ledger.runs()::find).map(Run::job);
            case "schedules" -> id.flatMap(ledger.schedules()::find).map(ScheduleTable.Row::job);
            default -> Optional.of(which);
        };
    }

    private static boolean hasAny(HttpServletRequest request, List<String> authorities) {
        if (HAS_SPRING_SECURITY && request.getUserPrincipal() instanceof Authentication login) {
            return login.getAuthorities().stream()
                    .anyMatch(granted -> authorities.contains(String.valueOf(granted.getAuthority())));
        }
        return authorities.stream().anyMatch(authority -> request.isUserInRole(authority.replaceFirst("^ROLE_", "")));
    }
}
