package dev.partita.system.core;

import dev.partita.testkit.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.LifecycleProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The beans of a manager and a worker on one PostgreSQL, with no broker and none of their background loops started.
 * Nothing changes in the ledger unless a test changes it.
 */
final class IdleNode {

    static final int CONNECTIONS = 6;

    private static Database database;
    private static final ConfigurableApplicationContext CONTEXT =
            ThrowingSupplier.of(IdleNode::start).get();

    @EnableAutoConfiguration
    static class Application {

        @Bean
        LifecycleProcessor lifecycleProcessor() {
            return new DefaultLifecycleProcessor() {
                @Override
                public void onRefresh() {}
            };
        }

        @Bean
        HeldSteps heldSteps() {
            return new HeldSteps();
        }
    }

    private IdleNode() {}

    static Database database() {
        return database;
    }

    static <T> T bean(Class<T> type) {
        return CONTEXT.getBean(type);
    }

    /** Returns a new instance, wired as the bean is, for a class that keeps state between calls. */
    static <T> T fresh(Class<T> type) {
        return CONTEXT.getAutowireCapableBeanFactory().createBean(type);
    }

    private static ConfigurableApplicationContext start() throws Exception {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Path dir = Files.createTempDirectory("partita-core");
        database = Database.start(dir.resolve("database"));
        database.createDatabase("core");
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .run(
                        "--spring.datasource.url=" + database.jdbcUrl("core"),
                        "--spring.datasource.username=" + database.username(),
                        "--spring.datasource.password=" + database.password(),
                        "--spring.datasource.hikari.maximum-pool-size=" + CONNECTIONS,
                        "--partita.transport=database",
                        "--spring.batch.job.enabled=false",
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=ERROR",
                        "--logging.level.org.springframework.jdbc.support=OFF");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            context.close();
            database.close();
            FileSystemUtils.deleteRecursively(dir.toFile());
        }));
        return context;
    }
}
