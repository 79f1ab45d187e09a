package dev.partita.system.platform;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.internal.ledger.sql.LedgerPools;
import dev.partita.internal.node.Heartbeat;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.Services;
import dev.partita.testkit.internal.TcpProxy;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Trouble with the database while a node starts. */
class StartIT {

    private static volatile Consumer<Object> afterBean;

    static class BeanWatcher implements BeanPostProcessor {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            afterBean.accept(bean);
            return bean;
        }
    }

    private final TcpProxy proxy = TcpProxy.to(Services.database().port());
    private final InProcessCluster cluster = new InProcessCluster(BeanWatcher.class).withoutMonitoring();

    @AfterEach
    void stop() {
        cluster.close();
        proxy.close();
    }

    @Test
    void aNodeJoinsAlthoughItsFirstLoginTakesSeconds() {
        AtomicBoolean delayed = new AtomicBoolean();
        afterBean = bean -> {
            if (bean instanceof Heartbeat.Roles) {
                delayed.set(true);
                proxy.blackhole();
                CompletableFuture.delayedExecutor(2, SECONDS).execute(proxy::restore);
            }
        };

        ConfigurableApplicationContext worker = startWorker();

        assertThat(delayed).isTrue();
        assertThat(worker.getBean(Heartbeat.class).holdsLease()).isTrue();
    }

    @Test
    @Tag("slow")
    @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aNodeWhoseDatabaseFallsSilentFailsToStart() {
        afterBean = bean -> {
            if (bean instanceof LedgerPools pools) {
                // The pool does not check a connection that has just been used.
                new JdbcTemplate(pools.source()).execute("select 1");
                proxy.silence();
            }
        };

        assertThatThrownBy(this::startWorker)
                .hasMessageContaining("Could not prepare Partita's tables")
                .hasRootCauseInstanceOf(SocketTimeoutException.class);
    }

    private ConfigurableApplicationContext startWorker() {
        return cluster.startWorker(
                "worker",
                "spring.datasource.url=jdbc:postgresql://127.0.0.1:%d/%s".formatted(proxy.port(), cluster.database()));
    }
}
