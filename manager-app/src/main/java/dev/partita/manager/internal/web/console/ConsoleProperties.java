package dev.partita.manager.internal.web.console;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * Settings of the console.
 *
 * @param enabled Whether this manager serves the console.
 * @param traceUrl Where a trace can be seen, with {traceId} in place of its id.
 */
@ConfigurationProperties("partita.console")
record ConsoleProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("") String traceUrl) {

    private static final String PLACEHOLDER = "{traceId}";

    ConsoleProperties {
        Assert.isTrue(
                traceUrl.isEmpty() || (traceUrl.matches("https?://.+") && traceUrl.contains(PLACEHOLDER)),
                "partita.console.trace-url is '%s', but must start with http:// or https:// and hold %s"
                        .formatted(traceUrl, PLACEHOLDER));
    }

    @Nullable
    String linkTo(String traceId) {
        return traceUrl.isEmpty() ? null : traceUrl.replace(PLACEHOLDER, traceId);
    }
}
