package dev.partita.manager.internal.event;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.run.EventTable;
import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.view.RunViews;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import tools.jackson.databind.json.JsonMapper;

/** Finds late runs, turns stored events into deliveries, and wakes the senders. Every manager does so. */
final class EventRelay implements SmartLifecycle {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration WAIT_AT_SHUTDOWN = Duration.ofSeconds(5);
    private static final int BATCH = 100;

    private record Payload(String type, Instant timestamp, Object data) {}

    private final Ledger ledger;
    private final RunViews views;
    private final List<Sender> senders;
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "event relay", this::relay);

    EventRelay(
            Ledger ledger,
            RunViews views,
            NodeId node,
            WebhookProperties settings,
            ApplicationEventPublisher publisher) {
        this.ledger = ledger;
        this.views = views;
        this.senders = Stream.concat(
                        Stream.of(new Listeners(publisher)),
                        settings.webhooks().entrySet().stream()
                                .map(hook -> new Webhook(hook.getKey(), hook.getValue())))
                .map(receiver -> new Sender(receiver, ledger.events(), node))
                .toList();
    }

    void wake() {
        loop.wake();
    }

    /** Tells whether any delivery is due. */
    private boolean relay() {
        ledger.runs().checkDeadlines();
        List<EventTable.Event> events = ledger.events().oldest(BATCH);
        events.forEach(this::address);
        if (events.size() == BATCH) {
            loop.wake();
        }
        List<String> due = ledger.events().withDueDeliveries(namesOf(receiver -> true));
        senders.stream()
                .filter(sender -> due.contains(sender.receiver().name()))
                .forEach(sender -> sender.loop().wake());
        return !due.isEmpty();
    }

    private void address(EventTable.Event event) {
        Object data = event.run() != null
                ? views.of(event.run())
                : JsonMapper.shared().readTree(event.data());
        String payload = JsonMapper.shared().writeValueAsString(new Payload(event.type(), event.at(), data));
        ledger.events().replaceByDeliveries(event, payload, namesOf(receiver -> receiver.wants(event.type())));
    }

    private List<String> namesOf(Predicate<Receiver> which) {
        return senders.stream()
                .map(Sender::receiver)
                .filter(which)
                .map(Receiver::name)
                .toList();
    }

    @Override
    public void start() {
        senders.forEach(sender -> sender.loop().start());
        loop.start();
    }

    /** A process that runs one job and exits may be the only manager, so it first sends what is due. */
    @Override
    public void stop() {
        loop.stop();
        long deadline = System.nanoTime() + WAIT_AT_SHUTDOWN.toNanos();
        try {
            while (ledger.connections().trouble().isEmpty() && relay() && System.nanoTime() - deadline < 0) {
                new Signal().await(Duration.ofMillis(50));
            }
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(EventRelay.class)
                    .warn("The last events are left to another manager: {}", e.getMessage());
        }
        senders.forEach(sender -> sender.loop().stop());
    }

    @Override
    public boolean isRunning() {
        return loop.isRunning();
    }

    /** It stops after the manager has ended or handed over its runs, and before the heartbeat. */
    @Override
    public int getPhase() {
        return 1;
    }
}
