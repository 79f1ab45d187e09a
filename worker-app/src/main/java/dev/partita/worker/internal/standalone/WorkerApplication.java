package dev.partita.worker.internal.standalone;

import dev.partita.internal.standalone.Standalone;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The main class of {@code partita-worker-exec.jar}. */
@EnableAutoConfiguration
public final class WorkerApplication {

    private WorkerApplication() {}

    public static void main(String[] arguments) throws IOException {
        Standalone.run(
                List.of(WorkerApplication.class),
                Map.of("spring.application.name", "partita-worker", "server.port", "8081"),
                arguments);
    }
}
