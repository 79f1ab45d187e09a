package dev.partita.worker.internal.observe;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.util.unit.DataSize;

/**
 * Limits on the log lines that are kept of each attempt.
 *
 * @param enabled Whether what a partition logs is stored in the ledger.
 * @param maxLines How many lines are kept of one attempt: a fifth from its start, and the rest from its end.
 * @param maxLineLength The characters kept of one line, with its stack trace.
 * @param buffer The memory for lines that are not stored yet, for the whole worker.
 */
@ConfigurationProperties("partita.logs")
public record LogProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("1000") int maxLines,
        @DefaultValue("8000") int maxLineLength,
        @DefaultValue("16MB") DataSize buffer) {

    public LogProperties {
        Assert.isTrue(
                maxLines >= 10 && maxLines <= 100_000,
                "partita.logs.max-lines is %d, but must be from 10 to 100000".formatted(maxLines));
        Assert.isTrue(
                maxLineLength >= 100 && maxLineLength <= 100_000,
                "partita.logs.max-line-length is %d, but must be from 100 to 100000".formatted(maxLineLength));
        Assert.isTrue(
                buffer.toKilobytes() >= 256 && buffer.toMegabytes() <= 256,
                "partita.logs.buffer is %s, but must be from 256KB to 256MB".formatted(buffer));
    }
}
