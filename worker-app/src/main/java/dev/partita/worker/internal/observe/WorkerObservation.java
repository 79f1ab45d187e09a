package dev.partita.worker.internal.observe;

import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.node.WorkerRole;
import dev.partita.internal.observe.MaskedObservations;
import dev.partita.worker.internal.attempt.AttemptObserver;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.tracing.Tracer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Each way of observing a worker is set up only if its library is present. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({LogProperties.class, TracingProperties.class})
public class WorkerObservation {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "ch.qos.logback.classic.LoggerContext")
    @ConditionalOnBooleanProperty(name = "partita.logs.enabled", matchIfMissing = true)
    @Import({LogBuffer.class, LogAppender.class, LogShipper.class})
    static class Logs {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    static class Traces {

        @Bean
        AttemptObserver partitaAttemptSpans(
                ObjectProvider<Tracer> tracers,
                TraceTable traces,
                AttemptTable.Claimant worker,
                TracingProperties properties,
                MaskedObservations masks) {
            Tracer tracer = tracers.getIfUnique();
            return tracer == null
                    ? AttemptObserver.NONE
                    : new AttemptSpans(tracer, traces, worker.name(), properties, masks);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Meters {

        @Bean
        AttemptObserver partitaAttemptMeters(ObjectProvider<MeterRegistry> registries) {
            MeterRegistry registry = registries.getIfUnique();
            return registry == null ? AttemptObserver.NONE : new AttemptMeters(registry);
        }

        @Bean
        MeterBinder partitaSlotMeters(WorkerRole worker) {
            return registry -> {
                Gauge.builder("partita.worker.slots", () -> worker.report().slots())
                        .description("How many partitions this worker runs at once")
                        .register(registry);
                Gauge.builder("partita.worker.running", () -> worker.report().running())
                        .description("Partitions that this worker is running")
                        .register(registry);
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthDetails {

        @Bean
        HealthIndicator partitaWorkerHealthIndicator(WorkerRole worker) {
            return () -> {
                NodeTable.WorkerReport report = worker.report();
                return Health.up()
                        .withDetail("name", worker.name())
                        .withDetail("pool", report.pool())
                        .withDetail("slots", report.slots())
                        .withDetail("running", report.running())
                        .withDetail("draining", report.draining())
                        .build();
            };
        }
    }
}
