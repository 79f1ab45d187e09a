package dev.partita.internal.transport;

import dev.partita.internal.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Collectors;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.integration.amqp.support.DefaultAmqpHeaderMapper;
import org.springframework.integration.expression.FunctionExpression;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** Publishes persistent messages through a Spring Integration endpoint, and waits for their confirms in bulk. */
final class Outbox {

    private static final String QUEUE_HEADER = "partita_queue";
    private static final String REASON_HEADER = "partita-reason";
    private static final int CAPACITY = 10_000;

    private record Letter(Address to, Message<byte[]> message) {}

    private final BlockingQueue<Letter> letters = new ArrayBlockingQueue<>(CAPACITY);
    private final AmqpOutboundEndpoint endpoint;
    private final Queues queues;

    Outbox(ConnectionFactory connections, Queues queues, BeanFactory integration) {
        this.queues = queues;
        DefaultAmqpHeaderMapper headers = DefaultAmqpHeaderMapper.outboundMapper();
        headers.setRequestHeaderNames(AmqpHeaders.CONTENT_TYPE, REASON_HEADER);
        endpoint = new AmqpOutboundEndpoint(new RabbitTemplate(connections));
        endpoint.setRoutingKeyExpression(new FunctionExpression<Message<?>>(
                message -> message.getHeaders().get(QUEUE_HEADER)));
        endpoint.setHeaderMapper(headers);
        endpoint.setHeadersMappedLast(true);
        endpoint.setDefaultDeliveryMode(MessageDeliveryMode.PERSISTENT);
        endpoint.setWaitForConfirm(true);
        endpoint.setMultiSend(true);
        endpoint.setBeanFactory(integration);
        endpoint.afterPropertiesSet();
    }

    /** Drops the message if the outbox is full. */
    void add(Address to, byte[] body) {
        letters.offer(new Letter(
                to,
                MessageBuilder.withPayload(body)
                        .setHeader(AmqpHeaders.CONTENT_TYPE, "application/json")
                        .build()));
    }

    /** Publishes all that has been added. What fails is dropped. */
    void flush() {
        List<Letter> batch = new ArrayList<>();
        letters.drainTo(batch);
        batch.stream()
                .collect(Collectors.groupingBy(Letter::to, Collectors.mapping(Letter::message, Collectors.toList())))
                .forEach(this::publish);
    }

    /** Returns when the broker has the message in the dead-letter queue. */
    void park(byte[] body, String reason) {
        publish(
                Address.PARKED,
                List.of(MessageBuilder.withPayload(body)
                        .setHeader(REASON_HEADER, Failure.storable(reason, 1_000))
                        .build()));
    }

    private void publish(Address to, List<Message<byte[]>> messages) {
        if (!to.personal()) {
            queues.use(to);
        }
        endpoint.handleMessage(MessageBuilder.withPayload(messages)
                .setHeader(QUEUE_HEADER, queues.nameOf(to))
                .build());
    }
}
