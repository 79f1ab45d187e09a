package dev.partita.manager.internal.event;

import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.RunObserver;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.util.function.SingletonSupplier;

/** The relay of events, which each run's end wakes. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(WebhookProperties.class)
@Import(EventRelay.class)
public class Events {
    @Bean
    RunObserver partitaEventWaker(ObjectProvider<EventRelay> relay) {
        // Not asked for earlier, since the relay needs the runs that this observes.
        Supplier<EventRelay> later = SingletonSupplier.of(relay::getObject);
        return new RunObserver() {
            @Override
            public void ended(OwnedRun run) {
                later.get().wake();
            }
        };
    }
}
