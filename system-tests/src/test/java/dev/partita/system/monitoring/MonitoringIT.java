package dev.partita.system.monitoring;

import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.springframework.context.ConfigurableApplicationContext;

/** What an operator can see of a cluster. All subjects share one. */
class MonitoringIT {

    private static InProcessCluster cluster;
    private static ConfigurableApplicationContext worker;

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster(JobParts.class, Jobs.class)
                // Other tests in this JVM leave the meters of Spring Batch's deprecated steps there.
                .with("management.metrics.use-global-registry", "false")
                .with("logging.level.talk", "INFO")
                .with("logging.level.org.springframework.batch.core.step", "INFO")
                .with("partita.logs.max-lines", "20")
                .with("partita.tracing.max-partitions", "3");
        cluster.startManager();
        worker = cluster.startWorker("worker");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Nested
    class Logs extends LogCases {
        Logs() {
            super(cluster);
        }
    }

    @Nested
    class Traces extends TraceCases {
        Traces() {
            super(cluster);
        }
    }

    @Nested
    class Meters extends MeterCases {
        Meters() {
            super(cluster, worker);
        }
    }
}
