package dev.partita.internal.springbatch;

import dev.partita.internal.objects.PrivateMember;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.SpringBatchVersion;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Stops an application at start if Partita does not work with its Spring Boot or Spring Batch. It runs before any
 * configuration class is read, since on other versions those fail with errors that explain nothing. So it uses nothing that
 * Spring Boot 3 lacks.
 */
final class VersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    static final class UnsupportedVersionException extends IllegalStateException {

        UnsupportedVersionException(String found) {
            super(
                    "Partita works with Spring Boot 4.0, 4.1 or 4.2 and Spring Batch 6.0.6 to 6.1.x, but this application has "
                            + found + ".");
        }
    }

    /** Has Spring Boot print the message without a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<UnsupportedVersionException> {

        @Override
        protected FailureAnalysis analyze(Throwable failure, UnsupportedVersionException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }

    private static final Pattern BOOT = Pattern.compile("4\\.[012]\\.\\d+.*");

    /** The chunk step changed from patch to patch of 6.0, and Partita's changes to it were checked from 6.0.6 on. */
    private static final Pattern BATCH = Pattern.compile("6\\.0\\.([6-9]|\\d{2,}).*|6\\.1\\.\\d+.*");

    /** What Spring Batch says if its jar has lost its manifest, as in a shaded jar. Its fields must then decide alone. */
    private static final String UNKNOWN = "N/A";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        check(SpringBootVersion.getVersion(), SpringBatchVersion.getVersion(), PrivateMember::missing);
    }

    static void check(@Nullable String boot, String batch, Supplier<List<String>> missingFields) {
        String found = "Spring Boot %s with Spring Batch %s".formatted(boot, batch);
        boolean batchWorks = batch.equals(UNKNOWN) || BATCH.matcher(batch).matches();
        if (boot == null || !BOOT.matcher(boot).matches() || !batchWorks) {
            throw new UnsupportedVersionException(found);
        }
        List<String> missing = missingFields.get();
        if (!missing.isEmpty()) {
            throw new UnsupportedVersionException(found + ", which lacks " + String.join(" and ", missing));
        }
    }
}
