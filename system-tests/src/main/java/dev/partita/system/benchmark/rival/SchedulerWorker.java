package dev.partita.system.benchmark.rival;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** A db-scheduler process, whose one task only counts its executions. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration(DataSourceAutoConfiguration.class)
public final class SchedulerWorker {

    public static final String TASK = "noop";

    private final LongAdder executions = new LongAdder();

    @Bean(initMethod = "start", destroyMethod = "stop")
    Scheduler scheduler(DataSource dataSource, @Value("${benchmark.slots}") int threads) {
        return Scheduler.create(dataSource, Tasks.oneTime(TASK).execute((task, context) -> executions.increment()))
                .threads(threads)
                .pollingInterval(Duration.ofMillis(20))
                .pollUsingLockAndFetch(4, 20)
                .build();
    }

    @Bean
    Endpoints.Api api() {
        return (path, body) -> Map.of("executions", executions.sum());
    }
}
