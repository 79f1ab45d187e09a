package dev.partita.system.benchmark.rival;

import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.batch.integration.config.annotation.EnableBatchIntegration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.batch.jdbc.autoconfigure.BatchJdbcAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.rabbitmq.autoconfigure.RabbitAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.integration.channel.DirectChannel;

/** What stock Spring Batch's manager and workers have in common. */
@Configuration(proxyBeanMethods = false)
@EnableBatchIntegration
@ImportAutoConfiguration({
    DataSourceAutoConfiguration.class,
    DataSourceTransactionManagerAutoConfiguration.class,
    BatchJdbcAutoConfiguration.class,
    RabbitAutoConfiguration.class
})
final class Stock {

    static final String QUEUE = "stock.requests";
    static final String NO_OP_STEP = "noopWorker";

    @Bean
    Queue requestQueue() {
        return QueueBuilder.durable(QUEUE).quorum().build();
    }

    @Bean
    DirectChannel requests() {
        return new DirectChannel();
    }
}
