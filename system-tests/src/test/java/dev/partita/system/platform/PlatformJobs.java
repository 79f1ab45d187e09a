package dev.partita.system.platform;

import dev.partita.system.support.JobParts;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

/** Jobs that depend on more than the ledger's database being well. */
class PlatformJobs {

    static final String POOL = "repository";

    private static final Set<String> exhausted = ConcurrentHashMap.newKeySet();

    /** The source's database refuses this many further connections. */
    static final AtomicInteger sourceOutages = new AtomicInteger();

    @Bean
    Job fromSource(JobParts parts) {
        return parts.job(
                "fromSource",
                parts.over("sourceReader", 1)
                        .retries(10)
                        .retryInterval(Duration.ofMillis(50))
                        .build());
    }

    @Bean
    Step sourceReader(JobParts parts) {
        return parts.tasklet("sourceReader", () -> {
            if (sourceOutages.getAndDecrement() > 0) {
                throw new CannotGetJdbcConnectionException(
                        "No source", new SQLException("Connection refused", "08001"));
            }
            parts.write(0, 0);
        });
    }

    @Bean
    Job skipsAnything(JobParts parts) {
        return parts.job(
                "skipsAnything",
                parts.over("newSkipper", 1).build(),
                parts.over("oldSkipper", 1).build());
    }

    @Bean
    Step newSkipper(JobParts parts) {
        return parts.builder("newSkipper")
                .<Integer, Integer>chunk(5)
                .transactionManager(parts.transactions())
                .reader(JobParts.numbersBelow(10))
                .processor(item -> lookUp("new", item))
                .writer(chunk -> chunk.forEach(item -> parts.write(0, item)))
                .faultTolerant()
                .skipPolicy((failure, skips) -> true)
                .build();
    }

    @Bean
    @SuppressWarnings("removal")
    Step oldSkipper(JobParts parts) {
        return parts.builder("oldSkipper")
                .<Integer, Integer>chunk(5, parts.transactions())
                .reader(JobParts.numbersBelow(10))
                .processor(item -> lookUp("old", item))
                .writer(chunk -> chunk.forEach(item -> parts.write(1, item)))
                .faultTolerant()
                .skipPolicy((failure, skips) -> true)
                .build();
    }

    @Bean
    Job listenersWrite(JobParts parts) {
        Step step = parts.builder("listened")
                .listener(new StepExecutionListener() {
                    @Override
                    public ExitStatus afterStep(StepExecution step) {
                        findPoolExhaustedOnce(JobParts.tag() + "afterStep");
                        parts.write(0, 0);
                        return null;
                    }
                })
                .tasklet(parts.once(() -> {}), parts.transactions())
                .build();
        return new JobBuilder("listenersWrite", parts.repository())
                .listener(new JobExecutionListener() {
                    @Override
                    public void afterJob(JobExecution job) {
                        String tag = job.getJobParameters().getString("tag");
                        findPoolExhaustedOnce(tag + "afterJob");
                        parts.jdbc()
                                .sql("insert into drill_effect values (?, 0, 1, '')")
                                .param(tag)
                                .update();
                    }
                })
                .start(step)
                .build();
    }

    private static int lookUp(String step, int item) {
        if (item == 7) {
            findPoolExhaustedOnce(JobParts.tag() + step);
        }
        return item;
    }

    private static void findPoolExhaustedOnce(String place) {
        if (exhausted.add(place)) {
            throw new CannotGetJdbcConnectionException(
                    "No connection", new SQLTransientConnectionException(POOL + " - Connection is not available"));
        }
    }

    @Bean
    Job stuckOnce(JobParts parts) {
        return parts.job(
                "stuckOnce",
                parts.over("stuckWorker", 1)
                        .retries(3)
                        .retryInterval(Duration.ZERO)
                        .timeout(Duration.ofSeconds(3))
                        .build());
    }

    /** Its first attempt hangs in a statement, with a lock that the next one needs. */
    @Bean
    Step stuckWorker(JobParts parts) {
        return parts.tasklet("stuckWorker", () -> {
            parts.jdbc().sql("select pg_advisory_xact_lock(1)").query().listOfRows();
            parts.write(0, 0);
            if (JobParts.firstTime("stuck")) {
                parts.jdbc().sql("select pg_sleep(600)").query().listOfRows();
            }
        });
    }
}
