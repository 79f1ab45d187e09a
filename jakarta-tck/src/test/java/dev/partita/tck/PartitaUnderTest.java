package dev.partita.tck;

import dev.partita.jakarta.internal.xml.JobXmlReader;
import dev.partita.testkit.Database;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.util.function.ThrowingSupplier;

/** Starts one node, on a real PostgreSQL, before the TCK's first test, and leaves out the tests that are known to fail. */
public final class PartitaUnderTest implements BeforeAllCallback, ExecutionCondition {
    /** The artifacts that the TCK expects a CDI container to find become Spring beans. */
    @ComponentScan(
            basePackages = {"com.ibm.jbatch.tck.artifacts.cdi", "com.ibm.jbatch.tck.cdi"},
            includeFilters = @ComponentScan.Filter({ApplicationScoped.class, Dependent.class}),
            lazyInit = true)
    @EnableAutoConfiguration
    static class Application {}

    private record Running(Database database, ConfigurableApplicationContext node) implements AutoCloseable {
        @Override
        public void close() {
            node.close();
            database.close();
        }
    }

    @Override
    public void beforeAll(ExtensionContext test) {
        test.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(
                        Running.class,
                        key -> ThrowingSupplier.of(PartitaUnderTest::start).get());
    }

    /** With {@code -Dtck.all}, those run too. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext test) {
        Properties known = ThrowingSupplier.of(
                        () -> PropertiesLoaderUtils.loadAllProperties("known-failures.properties"))
                .get();
        return test.getTestMethod()
                .map(method -> known.getProperty(method.getDeclaringClass().getSimpleName() + "." + method.getName()))
                .filter(reason -> !Boolean.getBoolean("tck.all"))
                .map(ConditionEvaluationResult::disabled)
                .orElse(ConditionEvaluationResult.enabled("Expected to pass"));
    }

    private static Running start() throws IOException {
        Database database = Database.start(Files.createTempDirectory("partita-tck"));
        database.createDatabase("tck");
        return new Running(
                database,
                new SpringApplicationBuilder(Application.class)
                        .properties(
                                "spring.datasource.url=" + database.jdbcUrl("tck"),
                                "spring.datasource.username=" + database.username(),
                                "spring.datasource.password=" + database.password(),
                                "spring.datasource.hikari.maximum-pool-size=40",
                                "spring.batch.job.enabled=false",
                                "partita.transport=database",
                                "partita.worker.concurrency=20",
                                "partita.jakarta-batch.named-by-file=true",
                                "partita.jakarta-batch.allowed-classes=com.ibm.jbatch.tck.**",
                                "partita.jakarta-batch.locations=" + validFiles())
                        .run());
    }

    /** The TCK has files that are wrong on purpose. Partita would refuse to start with them; without them, it refuses to start their jobs. */
    private static String validFiles() throws IOException {
        List<String> valid = new ArrayList<>();
        for (Resource file :
                new PathMatchingResourcePatternResolver().getResources("classpath*:META-INF/batch-jobs/*.xml")) {
            try {
                JobXmlReader.read(file);
                valid.add("classpath:META-INF/batch-jobs/" + file.getFilename());
            } catch (IllegalArgumentException refused) {
                LoggerFactory.getLogger(PartitaUnderTest.class).warn("Left out: {}", refused.getMessage());
            }
        }
        return String.join(",", valid);
    }
}
