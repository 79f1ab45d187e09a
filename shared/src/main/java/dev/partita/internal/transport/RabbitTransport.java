package dev.partita.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.partita.internal.background.BackgroundLoop;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.AmqpException;
import org.springframework.amqp.rabbit.connection.AbstractConnectionFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.integration.context.IntegrationContextUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

/**
 * The {@code amqp} transport. It has a connection of its own, made from the application's settings, and two threads: one
 * publishes, and one keeps the connection, the queues and the consumers in order.
 */
public final class RabbitTransport implements Transport, SmartLifecycle {

    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration INSPECTION_INTERVAL = Duration.ofSeconds(2);

    /** A broker that has not answered for this long is frozen or cut off, although its socket is open. */
    private static final Duration SILENCE = INSPECTION_INTERVAL.plusSeconds(3);

    private final CachingConnectionFactory connections;
    private final MessageCodec wire;
    private final Inbox.Post post;
    private final List<Inbox<?>> inboxes = new CopyOnWriteArrayList<>();
    private final CopyOnWriteArrayList<Address> watched = new CopyOnWriteArrayList<>();
    private final BackgroundLoop publisher = BackgroundLoop.every(Duration.ofSeconds(1), "publisher", this::publish);
    private final BackgroundLoop keeper = BackgroundLoop.every(TICK, "broker connection", this::keep);

    private volatile long answeredAt = System.nanoTime();
    private volatile @Nullable String failure = "Not connected yet";
    private volatile List<QueueDepth> depths = List.of();

    public RabbitTransport(ConnectionFactory application, String queuePrefix, boolean declareQueues, UUID ledger) {
        this.connections = privateCopyOf(application);
        this.wire = new MessageCodec(ledger);
        // Spring Integration's endpoints look up these two, and the application need not have enabled it.
        DefaultListableBeanFactory integration = new DefaultListableBeanFactory();
        integration.registerSingleton(
                IntegrationContextUtils.INTEGRATION_EVALUATION_CONTEXT_BEAN_NAME, new StandardEvaluationContext());
        integration.registerSingleton(IntegrationContextUtils.TASK_SCHEDULER_BEAN_NAME, new SimpleAsyncTaskScheduler());
        Queues queues = new Queues(connections, queuePrefix, declareQueues);
        this.post = new Inbox.Post(connections, queues, new Outbox(connections, queues, integration), integration);
    }

    private static CachingConnectionFactory privateCopyOf(ConnectionFactory application) {
        if (!(application instanceof AbstractConnectionFactory source)) {
            throw new IllegalStateException("Partita needs a CachingConnectionFactory, but found a "
                    + application.getClass().getName());
        }
        var driver = source.getRabbitConnectionFactory().clone();
        driver.setConnectionTimeout(5_000);
        driver.setChannelRpcTimeout(10_000);
        CachingConnectionFactory copy = new CachingConnectionFactory(driver);
        DirectFieldAccessor from = new DirectFieldAccessor(source);
        DirectFieldAccessor to = new DirectFieldAccessor(copy);
        for (String field : List.of("addresses", "addressResolver", "addressShuffleMode")) {
            to.setPropertyValue(field, from.getPropertyValue(field));
        }
        CustomizableThreadFactory threads = new CustomizableThreadFactory("partita-amqp-");
        threads.setDaemon(true);
        copy.setConnectionThreadFactory(threads);
        copy.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.SIMPLE);
        copy.setConnectionNameStrategy(factory -> "partita");
        copy.setCloseTimeout(1_000);
        return copy;
    }

    @Override
    public boolean isUp() {
        return outage() == null;
    }

    @Override
    public boolean reachesNodes() {
        return isUp() && post.queues().declares();
    }

    @Override
    public @Nullable Outage outage() {
        Duration silence = Duration.ofNanos(System.nanoTime() - answeredAt);
        String cause = failure;
        if (cause == null && silence.compareTo(SILENCE) < 0) {
            return null;
        }
        return new Outage(silence, requireNonNullElse(cause, "The broker does not answer"));
    }

    @Override
    public void send(Address to, Object message) {
        if (isUp() && post.queues().has(to)) {
            post.outbox().add(to, wire.write(message));
            publisher.wake();
        }
    }

    @Override
    public <T> void listen(List<Address> at, Class<T> type, Receiver<T> receiver) {
        List<Address> queues = at.stream().filter(post.queues()::has).toList();
        if (!queues.isEmpty()) {
            inboxes.add(new Inbox<>(post, queues, bytes -> wire.read(bytes, type), receiver));
            keeper.wake();
        }
    }

    @Override
    public void reconsider() {
        keeper.wake();
    }

    @Override
    public void watch(Address queue) {
        watched.addIfAbsent(queue);
    }

    @Override
    public List<QueueDepth> depths() {
        return depths;
    }

    private void publish() {
        noteFailureOf(post.outbox()::flush);
    }

    private void keep() {
        noteFailureOf(() -> {
            boolean inspect = failure != null || System.nanoTime() - answeredAt > INSPECTION_INTERVAL.toNanos();
            if (inspect) {
                post.queues().use(Address.PARKED);
                watched.forEach(post.queues()::use);
                depths = post.queues().inspect();
            }
            inboxes.forEach(Inbox::adjust);
            if (inspect) {
                answeredAt = System.nanoTime();
                failure = null;
            }
        });
    }

    private void noteFailureOf(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            failure = NestedExceptionUtils.getMostSpecificCause(e).toString();
            throw new AmqpException(e);
        }
    }

    @Override
    public void start() {
        publisher.start();
        keeper.start();
    }

    @Override
    public void stop() {
        keeper.stop();
        publisher.stop();
        inboxes.forEach(Inbox::stop);
        connections.resetConnection();
    }

    @Override
    public boolean isRunning() {
        return keeper.isRunning();
    }

    /** Stops after the roles have handed their work over, so that their last replies go out. */
    @Override
    public int getPhase() {
        return 1;
    }
}
