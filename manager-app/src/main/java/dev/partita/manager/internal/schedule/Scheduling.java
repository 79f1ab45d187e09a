package dev.partita.manager.internal.schedule;

import dev.partita.manager.internal.launch.RunKey;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.RunObserver;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.util.function.SingletonSupplier;

/** The background loops that fire schedules and purge old runs. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RetentionProperties.class)
@Import({Calendars.class, Schedules.class, Scheduler.class, Purger.class})
public class Scheduling {

    /** The next date of a schedule may be waiting for the run that has ended. */
    @Bean
    RunObserver partitaSchedulerWaker(ObjectProvider<Scheduler> scheduler) {
        // Not asked for earlier, since the scheduler needs the runs that this observes.
        Supplier<Scheduler> later = SingletonSupplier.of(scheduler::getObject);
        return new RunObserver() {
            @Override
            public void ended(OwnedRun run) {
                if (run.execution().getJobParameters().getParameter(RunKey.SCHEDULE_ID) != null) {
                    later.get().wake();
                }
            }
        };
    }
}
