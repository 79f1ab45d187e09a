package dev.partita.manager.internal.standalone;

import dev.partita.internal.standalone.Standalone;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The main class of {@code partita-manager-exec.jar}. */
@EnableAutoConfiguration
@OpenAPIDefinition(
        info = @Info(title = "Partita", version = "1", description = "Errors are RFC 9457 problem details."),
        security = @SecurityRequirement(name = "basic"))
@SecurityScheme(name = "basic", type = SecuritySchemeType.HTTP, scheme = "basic")
public final class ManagerApplication {

    private ManagerApplication() {}

    public static void main(String[] arguments) throws IOException {
        Standalone.run(
                List.of(ManagerApplication.class),
                Map.of("spring.application.name", "partita-manager", "partita.worker.enabled", "false"),
                arguments);
    }
}
