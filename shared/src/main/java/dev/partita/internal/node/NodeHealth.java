package dev.partita.internal.node;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.model.Trouble;
import dev.partita.internal.transport.Transport;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicators of every node. None runs a query, so all answer at once during an outage. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
public class NodeHealth {

    /** Something is wrong, but work goes on. */
    private static final String DEGRADED = "DEGRADED";

    /** UP while this node renews its lease. */
    @Bean
    HealthIndicator ledgerHealthIndicator(Heartbeat heartbeat) {
        return () -> {
            String failure = heartbeat.holdsLease()
                    ? heartbeat.failure()
                    : requireNonNullElse(
                            heartbeat.breakdown(), requireNonNullElse(heartbeat.failure(), "The lease has run out"));
            return (failure == null ? Health.up() : Health.down().withDetail("error", failure))
                    .withDetail("node", heartbeat.name())
                    .build();
        };
    }

    /** Names the background duties that keep failing. It is DOWN if runs need one of them. */
    @Bean
    HealthIndicator partitaDutiesHealthIndicator(NodeCondition condition) {
        return () -> {
            List<Trouble> troubles = condition.troubles();
            Health.Builder health = troubles.isEmpty()
                    ? Health.up()
                    : troubles.stream().anyMatch(Trouble::holdsUpRuns) ? Health.down() : Health.status(DEGRADED);
            troubles.forEach(trouble -> health.withDetail(trouble.duty(), trouble.error()));
            return health.build();
        };
    }

    @Bean
    @ConditionalOnEnabledHealthIndicator("partita-durability")
    HealthIndicator partitaDurabilityHealthIndicator(Durability durability) {
        return () -> {
            String warning = durability.warning();
            return (warning == null ? Health.up() : Health.status(DEGRADED).withDetail("warning", warning)).build();
        };
    }

    /**
     * DOWN when the connection to the broker is lost. Once the outage has lasted for one lease it is DEGRADED instead,
     * because the cluster keeps working by polling the database.
     */
    @Bean
    HealthIndicator brokerHealthIndicator(Transport transport, Heartbeat heartbeat) {
        return () -> {
            Transport.Outage outage = transport.outage();
            if (outage == null) {
                return Health.up()
                        .withDetail("transport", transport.isUp() ? "amqp" : "database")
                        .build();
            }
            return (outage.length().compareTo(heartbeat.lease()) < 0 ? Health.down() : Health.status(DEGRADED))
                    .withDetail("transport", "database")
                    .withDetail("error", outage.cause())
                    .build();
        };
    }
}
