package dev.partita.manager.internal.schedule;

import dev.partita.internal.node.OnDuty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The duties that go by the clock. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RetentionProperties.class)
@Import({Schedules.class, Scheduler.class, Purger.class})
public class Scheduling {

    @Bean
    OnDuty partitaSchedulerDuty(Scheduler scheduler) {
        return new OnDuty(scheduler.duty());
    }

    @Bean
    OnDuty partitaPurgerDuty(Purger purger) {
        return new OnDuty(purger.duty());
    }
}
