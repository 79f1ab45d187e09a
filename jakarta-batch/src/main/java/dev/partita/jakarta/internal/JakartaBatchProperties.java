package dev.partita.jakarta.internal;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;

/**
 * Settings for Jakarta Batch jobs. Managers and workers need the same ones.
 *
 * @param locations Resource patterns of the job XML files.
 * @param allowedClasses Further classes that checkpoints, persistent user data and collected data may hold, as patterns
 *     such as com.acme.Cursor, com.acme.* or com.acme.**.
 * @param maxDataSize The largest checkpoint or persistent user data, and the most collected data of one partition.
 * @param transactionManager The name of the transaction manager bean that the steps commit with. By default the primary one.
 * @param namedByFile Whether a job is named after its file, and not after its id, so that files may share an id.
 */
@ConfigurationProperties(JakartaBatchProperties.PREFIX)
record JakartaBatchProperties(
        @DefaultValue("classpath*:META-INF/batch-jobs/*.xml")
        List<String> locations,

        @DefaultValue List<String> allowedClasses,
        @DefaultValue("1MB") DataSize maxDataSize,
        @Nullable String transactionManager,
        @DefaultValue("false") boolean namedByFile) {

    static final String PREFIX = "partita.jakarta-batch";

    private static final Pattern CLASS_PATTERN = Pattern.compile("[\\p{L}\\p{N}_$.]+\\*{0,2}");

    JakartaBatchProperties {
        Assert.isTrue(maxDataSize.toBytes() > 0, PREFIX + ".max-data-size must be more than 0");
        for (String pattern : allowedClasses) {
            Assert.isTrue(
                    CLASS_PATTERN.matcher(pattern).matches(),
                    "%s.allowed-classes has '%s'. Name a class, or a package followed by .* or .**"
                            .formatted(PREFIX, pattern));
        }
    }
}
