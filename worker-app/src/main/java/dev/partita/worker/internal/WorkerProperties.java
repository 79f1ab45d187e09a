package dev.partita.worker.internal;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.model.Policy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * Settings of a worker.
 *
 * @param enabled Whether this application executes partitions. False in the manager's -exec jar.
 * @param name The name that operators see. By default the process id and host name.
 * @param concurrency How many partitions run at once.
 * @param pool The pool whose steps this worker runs.
 * @param drainTimeout How long a shutdown waits for running partitions to reach a checkpoint.
 */
@ConfigurationProperties("partita.worker")
public record WorkerProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String name,
        @DefaultValue("5") int concurrency,
        @DefaultValue("default") String pool,
        @DefaultValue("20s") Duration drainTimeout) {

    public WorkerProperties {
        Assert.isTrue(
                concurrency >= 1 && concurrency <= NodeTable.MAX_SLOTS,
                "partita.worker.concurrency is %d, but must be from 1 to %d"
                        .formatted(concurrency, NodeTable.MAX_SLOTS));
        Assert.isTrue(
                Policy.POOL_NAME.matcher(pool).matches(),
                "partita.worker.pool is '%s', but must be %s".formatted(pool, Policy.POOL_NAME_RULE));
        Assert.isTrue(
                name == null || (!name.isBlank() && name.length() <= 200),
                "partita.worker.name must have 1 to 200 characters");
        Assert.isTrue(!drainTimeout.isNegative(), "partita.worker.drain-timeout must not be negative");
    }
}
