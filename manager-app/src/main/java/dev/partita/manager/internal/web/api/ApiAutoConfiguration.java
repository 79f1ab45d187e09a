package dev.partita.manager.internal.web.api;

import dev.partita.internal.standalone.AccessProperties;
import dev.partita.manager.internal.ManagerAutoConfiguration;
import dev.partita.manager.internal.control.RunService;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.web.access.AccessCheck;
import dev.partita.manager.internal.web.access.LoginChecks;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Serves the API from a manager that has Spring MVC. */
@AutoConfiguration(after = ManagerAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "partita.api.enabled", matchIfMissing = true)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(WebMvcConfigurer.class)
@ConditionalOnBean(RunService.class)
@EnableConfigurationProperties({ApiProperties.class, AccessProperties.class})
@Import({
    RunsApi.class,
    DaysApi.class,
    PartitionsApi.class,
    RejectsApi.class,
    ClusterApi.class,
    ReportApi.class,
    SchedulesApi.class,
    OverviewApi.class,
    DeliveriesApi.class,
    OpenApi.class,
    AccessCheck.class,
    LoginChecks.class,
    RunRates.class,
    Problems.class
})
public class ApiAutoConfiguration {

    static final String BASE = "/partita/api/v1";

    @Bean
    MappedInterceptor partitaAuditor(Secrets secrets) {
        return new MappedInterceptor(new String[] {BASE + "/**"}, new Auditor(secrets));
    }

    @Bean
    MappedInterceptor partitaAccessCheck(AccessCheck check) {
        return new MappedInterceptor(new String[] {BASE + "/**"}, check);
    }

    @Bean
    MappedInterceptor partitaRequestGuard() {
        return new MappedInterceptor(new String[] {BASE + "/**"}, new RequestGuard());
    }
}
