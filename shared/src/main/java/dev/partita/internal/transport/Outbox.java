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
import org.springframework.integration.amqp.dsl.Amqp;
import org.springframework.integration.amqp.support.DefaultAmqpHeaderMapper;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** Collects messages and publishes them as persistent. It waits for the broker's confirms once for each queue's batch. */
final class Outbox {

    private static final String QUEUE_HEADER = "partita_queue";
    private static final String REASON_HEADER = "partita-reason";
    private static final int CAPACITY = 10_000;

    private record Outgoing(Address to, Message<byte[]> message) {}

    private final BlockingQueue<Outgoing> waiting = new ArrayBlockingQueue<>(CAPACITY);
    private final DirectChannel toBroker = new DirectChannel();
    private final Queues queues;

    Outbox(ConnectionFactory connections, Queues queues, IntegrationFlows flows) {
        this.queues = queues;
        DefaultAmqpHeaderMapper headers = DefaultAmqpHeaderMapper.outboundMapper();
        headers.setRequestHeaderNames(AmqpHeaders.CONTENT_TYPE, AmqpHeaders.EXPIRATION, REASON_HEADER);
        flows.start(IntegrationFlow.from(toBroker)
                .handle(Amqp.outboundAdapter(new RabbitTemplate(connections))
                        .routingKeyFunction(
                                message -> String.valueOf(message.getHeaders().get(QUEUE_HEADER)))
                        .headerMapper(headers)
                        .headersMappedLast(true)
                        .defaultDeliveryMode(MessageDeliveryMode.PERSISTENT)
                        .waitForConfirm(true)
                        .multiSend(true))
                .get());
    }

    /** Drops the message if the outbox is full. */
    void add(Address to, byte[] body) {
        waiting.offer(new Outgoing(
                to,
                MessageBuilder.withPayload(body)
                        .setHeader(AmqpHeaders.CONTENT_TYPE, "application/json")
                        .build()));
    }

    /** Publishes the messages that have been added. After a failure the rest are dropped: nodes find the work in the ledger. */
    void flush() {
        List<Outgoing> batch = new ArrayList<>();
        waiting.drainTo(batch);
        batch.stream()
                .collect(
                        Collectors.groupingBy(Outgoing::to, Collectors.mapping(Outgoing::message, Collectors.toList())))
                .forEach(this::publish);
    }

    /**
     * Returns when the broker has confirmed an empty message to this node's own queue. An open connection proves less:
     * a broker under an alarm, or a quorum queue without its majority, still answers other calls.
     */
    void probe() {
        publish(
                queues.own(),
                List.of(MessageBuilder.withPayload(new byte[0])
                        .setHeader(AmqpHeaders.EXPIRATION, "1000")
                        .build()));
    }

    /** Returns when the broker has the message in the queue of parked messages. */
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
        toBroker.send(MessageBuilder.withPayload(messages)
                .setHeader(QUEUE_HEADER, queues.nameOf(to))
                .build());
    }
}
