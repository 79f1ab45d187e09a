package dev.partita.manager.internal.standalone;

import dev.partita.internal.standalone.Standalone;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The main class of {@code partita-manager-exec.jar}. */
@EnableAutoConfiguration
public final class ManagerApplication {

    private ManagerApplication() {}

    public static void main(String[] arguments) throws IOException {
        Standalone.run(
                List.of(ManagerApplication.class),
                Map.of("spring.application.name", "partita-manager", "partita.worker.enabled", "false"),
                arguments);
    }
}
