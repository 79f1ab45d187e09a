package dev.partita.internal.standalone;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfFilter;

/** Puts everything but the health status behind a login. */
class Logins {

    static final String OPERATOR = "OPERATOR";

    @Bean
    @SuppressWarnings("UnnecessaryMethodReference")
    UserDetailsService users(Environment settings) {
        String name = settings.getProperty("spring.security.user.name", "user");
        String password = settings.getProperty("spring.security.user.password", "");
        if (password.isEmpty()) {
            password = UUID.randomUUID().toString();
            LoggerFactory.getLogger(Logins.class)
                    .warn(
                            "No spring.security.user.password is set. Log in as '{}' with the generated password: {}",
                            name,
                            password);
        }
        InMemoryUserDetailsManager users = new InMemoryUserDetailsManager(login(name, password, OPERATOR));
        // Only the lookup: given the whole manager, Spring Security would rehash a plain password with bcrypt, and
        // every later request would pay for that.
        return users::loadUserByUsername;
    }

    @Bean
    SecurityFilterChain access(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers("/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness")
                        .permitAll()
                        .anyRequest()
                        .hasRole(OPERATOR))
                .httpBasic(basic -> basic.authenticationEntryPoint(Logins::askForLogin))
                .csrf(csrf -> csrf.requireCsrfProtectionMatcher(Logins::isChangeFromBrowser))
                .requestCache(cache -> cache.disable())
                .build();
    }

    private static UserDetails login(String name, String password, String role) {
        String stored = password.matches("\\{\\w+}.*") ? password : "{noop}" + password;
        return User.withUsername(name).password(stored).roles(role).build();
    }

    /** A browser repeats a remembered login for any site that asks it to. Scripts send neither header. */
    private static boolean isChangeFromBrowser(HttpServletRequest request) {
        return CsrfFilter.DEFAULT_CSRF_MATCHER.matches(request)
                && (request.getHeader("Origin") != null || request.getHeader("Sec-Fetch-Site") != null);
    }

    private static void askForLogin(
            HttpServletRequest request, HttpServletResponse response, AuthenticationException cause)
            throws IOException {
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        response.setHeader("WWW-Authenticate", "Basic realm=\"Partita\"");
        response.setContentType("application/problem+json");
        response.getWriter().write("""
                {"title": "Unauthorized", "status": 401, "detail": "Log in with HTTP Basic"}
                """);
    }
}
