package dev.partita.internal.node;

import dev.partita.internal.transport.Transport;
import java.time.Duration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * DOWN when the connection to the broker is lost. Once the outage has lasted for one lease it is DEGRADED instead,
 * because the cluster keeps working by polling the database.
 */
public record BrokerHealth(Transport transport, Duration lease) implements HealthIndicator {

    @Override
    public Health health() {
        Transport.Outage outage = transport.outage();
        if (outage == null) {
            return Health.up()
                    .withDetail("transport", transport.isUp() ? "amqp" : "database")
                    .build();
        }
        Health.Builder health = outage.length().compareTo(lease) < 0 ? Health.down() : Health.status("DEGRADED");
        return health.withDetail("transport", "database")
                .withDetail("error", outage.cause())
                .build();
    }
}
