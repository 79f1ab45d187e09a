package dev.partita.system.benchmark.rival;

import java.io.IOException;
import java.util.Map;
import org.springframework.boot.SpringApplication;

/**
 * The main class of every rival process; its role is the system property {@link #ROLE}. Each role lists its
 * auto-configurations, so that none of Partita's is active although they are on the class path.
 */
public final class Rival {

    public static final String ROLE = "benchmark.role";

    public enum Role {
        STOCK_MANAGER,
        STOCK_WORKER,
        SCHEDULER
    }

    private Rival() {}

    public static void main(String[] arguments) throws IOException {
        Class<?> configuration = switch (Role.valueOf(System.getProperty(ROLE))) {
            case STOCK_MANAGER -> StockManager.class;
            case STOCK_WORKER -> StockWorker.class;
            case SCHEDULER -> SchedulerWorker.class;
        };
        SpringApplication boot = new SpringApplication(configuration);
        boot.setDefaultProperties(Map.of(
                "spring.main.banner-mode", "off",
                "logging.level.root", "WARN",
                "spring.batch.jdbc.initialize-schema", "never",
                "spring.datasource.hikari.maximum-pool-size", "24"));
        Endpoints.serve(boot.run(arguments));
    }
}
