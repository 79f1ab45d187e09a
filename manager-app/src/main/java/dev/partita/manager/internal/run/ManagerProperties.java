package dev.partita.manager.internal.run;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * Settings of a manager.
 *
 * @param enabled Whether this application runs jobs.
 * @param drainTimeout How long a shutdown waits for steps on this manager to reach a checkpoint.
 */
@ConfigurationProperties("partita.manager")
public record ManagerProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("20s") Duration drainTimeout) {

    public ManagerProperties {
        Assert.isTrue(!drainTimeout.isNegative(), "partita.manager.drain-timeout must not be negative");
    }
}
