package dev.partita.system.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.internal.transport.Transport;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.Services;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.Broker;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that is short of memory from its start. */
@Tag("slow")
class BrokerAlarmIT {

    @Test
    void theAlarmIsNamedAndWorkGoesOnThroughTheDatabase(@TempDir Path dir) {
        Services.requireRabbitMq("a memory alarm");
        try (Broker broker = Broker.start(dir, Map.of("vm_memory_high_watermark.absolute", "1MB"));
                InProcessCluster cluster = new InProcessCluster()) {
            cluster.startManager(
                    "partita.worker.enabled=true",
                    "spring.rabbitmq.port=" + broker.port(),
                    "spring.rabbitmq.password=" + broker.password());
            Transport transport = cluster.manager().getBean(Transport.class);

            await().untilAsserted(
                            () -> assertThat(String.valueOf(transport.outage())).contains("alarm", "memory"));

            cluster.launch("chunkRehearsal", TestRun.newTag(), "partitions", 12).completesExactly(12, 1);
            assertThat(String.valueOf(transport.outage())).contains("alarm", "memory");
            broker.crash();
        }
    }
}
