package dev.partita.manager.internal.observe;

import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.run.RunOwnership;
import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.run.JobRules;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.manager.internal.run.RunObserver;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Each way of observing a manager is set up only if its library is present. */
@Configuration(proxyBeanMethods = false)
public class ManagerObservation {

    /** Stores the names of a run's secret parameters with it, so that workers can mask their spans. */
    @Bean
    RunObserver partitaSecretMarker(JobRules rules, RunOwnership ownership) {
        return new RunObserver() {
            @Override
            public void acquired(OwnedRun run) {
                List<String> marked =
                        rules.of(run.execution().getJobInstance().getJobName()).secretParameters();
                if (!marked.isEmpty()) {
                    ownership.markSecret(run.token().run(), marked);
                }
            }
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    static class Traces {

        @Bean
        RunObserver partitaRunSpans(ObjectProvider<Tracer> tracers, TraceTable traces) {
            Tracer tracer = tracers.getIfUnique();
            return tracer == null ? RunObserver.NONE : new RunSpans(tracer, traces);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    @Import(ClusterGauges.class)
    static class Meters {

        @Bean
        RunObserver partitaRunMeters(ObjectProvider<MeterRegistry> registries) {
            MeterRegistry registry = registries.getIfUnique();
            return registry == null ? RunObserver.NONE : new RunMeters(registry);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthDetails {

        @Bean
        HealthIndicator partitaManagerHealthIndicator(OwnedRuns runs, NodeId node) {
            return () -> Health.up()
                    .withDetail("id", node.value())
                    .withDetail("runs", runs.all().size())
                    .build();
        }
    }
}
