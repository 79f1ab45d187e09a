package dev.partita.manager.internal.schedule;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * How long history is kept.
 *
 * @param retention How long after its end a run is purged. By default never.
 * @param auditRetention How long the record of who did what is kept. By default for ever.
 */
@ConfigurationProperties("partita")
public record RetentionProperties(
        @Nullable Duration retention, @Nullable Duration auditRetention) {

    public RetentionProperties {
        check("partita.retention", retention);
        check("partita.audit-retention", auditRetention);
    }

    /** Refuses less than a second. A bare 30 is read as milliseconds, although its author probably meant days. */
    private static void check(String name, @Nullable Duration age) {
        if (age != null && (age.toSeconds() < 1 || age.toDays() > 36_500)) {
            throw new IllegalArgumentException(
                    "%s is %s, but must be from 1s to 36500d. Give a unit, as in 30d.".formatted(name, age));
        }
    }
}
