package dev.partita.worker.internal.observe;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * Limits on a run's trace.
 *
 * @param maxPartitions How many partitions of a step get a span. Later ones get one only when they fail or are retried.
 */
@ConfigurationProperties("partita.tracing")
public record TracingProperties(@DefaultValue("1000") int maxPartitions) {

    public TracingProperties {
        Assert.isTrue(maxPartitions >= 0, "partita.tracing.max-partitions must not be negative");
    }
}
