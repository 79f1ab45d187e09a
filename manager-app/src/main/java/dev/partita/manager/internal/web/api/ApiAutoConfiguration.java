package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.Ledger;
import dev.partita.manager.internal.ManagerAutoConfiguration;
import dev.partita.manager.internal.launch.RunControl;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Serves the API from a manager that has Spring MVC. */
@AutoConfiguration(after = ManagerAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "partita.api.enabled", matchIfMissing = true)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(WebMvcConfigurer.class)
@ConditionalOnBean(RunControl.class)
@EnableConfigurationProperties(ApiProperties.class)
@Import({
    RunsApi.class,
    PartitionsApi.class,
    WorkersApi.class,
    DiagnosticsApi.class,
    SchedulesApi.class,
    AuditApi.class,
    OverviewApi.class,
    RunRates.class,
    Problems.class
})
public class ApiAutoConfiguration {

    /** Whoever has this role can look, and change nothing. */
    public static final String VIEWER = "PARTITA_VIEWER";

    static final String BASE = "/partita/api/v1";

    @Bean
    MappedInterceptor partitaAuditor(Ledger ledger) {
        return new MappedInterceptor(new String[] {BASE + "/**"}, new Auditor(ledger.audit()));
    }

    /** The application's security rules decide who is logged in. Without any, the API answers nobody. */
    @Bean
    MappedInterceptor partitaLoginRequired() {
        return new MappedInterceptor(new String[] {BASE + "/**"}, new HandlerInterceptor() {
            @Override
            public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
                if (request.getUserPrincipal() == null) {
                    throw new ResponseStatusException(HttpStatus.UNAUTHORIZED, "Partita's API needs a login");
                }
                if (request.isUserInRole(VIEWER) && !request.getMethod().matches("GET|HEAD")) {
                    throw new ResponseStatusException(HttpStatus.FORBIDDEN, "A viewer cannot change anything");
                }
                return true;
            }
        });
    }

    @Bean
    MappedInterceptor partitaChangeGuard() {
        return new MappedInterceptor(new String[] {BASE + "/**"}, new ChangeGuard());
    }
}
