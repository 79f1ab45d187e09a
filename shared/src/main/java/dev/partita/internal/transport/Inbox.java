package dev.partita.internal.transport;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import dev.partita.internal.model.Failure;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.amqp.support.converter.SimpleMessageConverter;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.integration.amqp.dsl.Amqp;
import org.springframework.integration.amqp.inbound.AmqpInboundChannelAdapter;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.messaging.Message;

/** Passes the messages of some queues to a receiver. It consumes only while the receiver wants messages. */
final class Inbox<T> {

    private static final Logger log = LoggerFactory.getLogger(Inbox.class);

    /** With fewer, a consumer idles while its acknowledgement travels. With more, messages wait at a busy node. */
    private static final int PREFETCH = 4;

    private final List<Address> addresses;
    private final Function<byte[], T> decoder;
    private final Transport.Receiver<T> receiver;
    private final Queues queues;
    private final Outbox outbox;
    private final SimpleMessageListenerContainer container;
    private final AmqpInboundChannelAdapter adapter;

    /** A message was left unacknowledged. Closing the channel returns it, and those behind it, to the queue. */
    private volatile boolean declined;

    /** What all inboxes of a node share. */
    record Broker(ConnectionFactory connections, Queues queues, Outbox outbox, IntegrationFlows flows) {}

    Inbox(Broker broker, List<Address> addresses, Function<byte[], T> decoder, Transport.Receiver<T> receiver) {
        this.addresses = addresses;
        this.decoder = decoder;
        this.receiver = receiver;
        this.queues = broker.queues();
        this.outbox = broker.outbox();

        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("partita-consumer-");
        threads.setDaemon(true);
        container = new SimpleMessageListenerContainer(broker.connections());
        container.setQueueNames(addresses.stream().map(queues::nameOf).toArray(String[]::new));
        container.setTaskExecutor(threads);
        container.setAcknowledgeMode(AcknowledgeMode.MANUAL);
        container.setPrefetchCount(PREFETCH);
        container.setMissingQueuesFatal(false);
        container.setPossibleAuthenticationFailureFatal(false);
        container.setAutoDeclare(false);
        container.setDeBatchingEnabled(false);
        container.setReceiveTimeout(20);
        container.setRecoveryInterval(500);
        container.setFailedDeclarationRetryInterval(500);
        container.setRetryDeclarationInterval(1_000);
        container.setConsumerStartTimeout(5_000);
        container.setShutdownTimeout(2_000);
        container.setForceStop(true);

        DirectChannel deliveries = new DirectChannel();
        adapter = Amqp.inboundAdapter(container)
                .messageConverter(new RawBody())
                .outputChannel(deliveries)
                .autoStartup(false)
                .getObject();
        broker.flows()
                .start(IntegrationFlow.from(deliveries).handle(this::handle).get());
        // Outside the flow, which would start it at once: before its queues exist, and whatever the receiver wants.
        broker.flows().initialize(adapter, "partitaInbox");
    }

    /** Starts or stops consuming, as the receiver wants. */
    void adjust() {
        boolean wanted = receiver.isListening();
        if (declined || !wanted || !container.isRunning()) {
            stop();
        }
        if (wanted && !adapter.isRunning()) {
            addresses.forEach(queues::use);
            declined = false;
            adapter.start();
        }
    }

    void stop() {
        adapter.stop();
    }

    private void handle(Message<?> message) {
        try {
            byte[] body = (byte[]) message.getPayload();
            // An empty message is this node's own probe of the broker.
            if (!declined && (body.length == 0 || accept(body))) {
                Channel channel = requireNonNull(message.getHeaders().get(AmqpHeaders.CHANNEL, Channel.class));
                channel.basicAck(requireNonNull(message.getHeaders().get(AmqpHeaders.DELIVERY_TAG, Long.class)), false);
                return;
            }
        } catch (IOException | RuntimeException e) {
            log.warn("A message goes back to its queue: {}", e.toString());
        }
        declined = true;
    }

    private boolean accept(byte[] body) {
        try {
            return receiver.receive(decoder.apply(body));
        } catch (UnusableMessageException e) {
            String reason = String.valueOf(e.getMessage());
            outbox.park(body, reason);
            log.warn(
                    "Parked a message in {}. {}",
                    queues.nameOf(Address.PARKED),
                    Failure.storable(reason, 300).replaceAll("\\p{Cntrl}", " "));
            return true;
        }
    }

    /** Returns the bytes, whatever the content type says, so that nothing is ever deserialized as Java. */
    private static final class RawBody extends SimpleMessageConverter {

        @Override
        public Object fromMessage(org.springframework.amqp.core.Message message) {
            return message.getBody();
        }
    }
}
