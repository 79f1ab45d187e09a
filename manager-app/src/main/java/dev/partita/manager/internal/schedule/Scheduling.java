package dev.partita.manager.internal.schedule;

import dev.partita.internal.background.LoopLifecycle;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The background loops that fire schedules and purge old runs. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RetentionProperties.class)
@Import({Calendars.class, Schedules.class, Scheduler.class, Purger.class})
public class Scheduling {

    @Bean
    LoopLifecycle partitaSchedulerLoop(Scheduler scheduler) {
        return new LoopLifecycle(scheduler.loop());
    }

    @Bean
    LoopLifecycle partitaPurgerLoop(Purger purger) {
        return new LoopLifecycle(purger.loop());
    }
}
