package dev.partita.manager.internal.event;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.background.Signal;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.ledger.sql.LedgerConnections;
import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.declaration.Declarations;
import dev.partita.manager.internal.view.RunViews;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.DataAccessException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Finds late runs, turns stored events into deliveries, and wakes the senders. Every manager does so. An event gets a
 * delivery for each receiver that any manager has declared, and a manager sends to those that it has itself.
 */
final class EventRelay implements BackgroundLoop.Owner {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration WAIT_AT_SHUTDOWN = Duration.ofSeconds(5);
    private static final int BATCH = 100;

    private static final String SUBJECT = "receivers";

    /** One manager's receivers: the types of event that each gets, by its name. */
    private record Declared(Map<String, List<String>> events) implements Declarations.Protective {

        @Override
        public Set<String> safeguards() {
            return events.entrySet().stream()
                    .filter(receiver -> !receiver.getKey().equals(Listeners.OTHERS))
                    .flatMap(receiver -> receiver.getValue().stream().map(type -> type + " to " + receiver.getKey()))
                    .collect(Collectors.toSet());
        }
    }

    private record Payload(String type, Instant timestamp, Object data) {}

    private final RunTable runs;
    private final EventTable eventTable;
    private final LedgerConnections connections;
    private final RunViews views;
    private final NodeId node;
    private final Declarations declarations;
    private final ApplicationContext application;
    private final List<Webhook> webhooks;
    private volatile List<Sender> senders = List.of();
    private volatile boolean anyDue;
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "event relay", this::relay);

    EventRelay(
            RunTable runs,
            EventTable eventTable,
            LedgerConnections connections,
            RunViews views,
            NodeId node,
            WebhookProperties settings,
            Declarations declarations,
            ApplicationContext application) {
        this.runs = runs;
        this.eventTable = eventTable;
        this.connections = connections;
        this.views = views;
        this.node = node;
        this.declarations = declarations;
        this.application = application;
        this.webhooks = settings.webhooks().entrySet().stream()
                .map(hook -> new Webhook(hook.getKey(), hook.getValue()))
                .toList();
    }

    void wake() {
        loop.wake();
    }

    /** Tells whether any delivery is due. */
    private boolean relay() {
        BackgroundLoop.runEach(() -> runs.checkDeadlines(), this::addressOldest, this::wakeSenders);
        return anyDue;
    }

    private void addressOldest() {
        List<EventTable.Event> events = eventTable.oldest(BATCH);
        BackgroundLoop.forEach(events, this::address);
        if (events.size() == BATCH) {
            loop.wake();
        }
    }

    private void wakeSenders() {
        eventTable.noteNoSenderExceptFor(namesIn(declarations.liveValuesOf(SUBJECT, Declared.class), types -> true));
        List<String> due = eventTable.withDueDeliveries(
                senders.stream().map(sender -> sender.receiver().name()).toList());
        senders.stream()
                .filter(sender -> due.contains(sender.receiver().name()))
                .forEach(sender -> sender.loop().wake());
        anyDue = !due.isEmpty();
    }

    private void address(EventTable.Event event) {
        Object data = event.run() != null
                ? views.of(event.run())
                : JsonMapper.shared().readTree(event.data());
        String payload = JsonMapper.shared().writeValueAsString(new Payload(event.type(), event.at(), data));
        eventTable.replaceByDeliveries(
                event,
                payload,
                namesIn(declarations.valuesOf(SUBJECT, Declared.class), types -> types.contains(event.type())));
    }

    private static List<String> namesIn(List<Declared> declared, Predicate<List<String>> byTypes) {
        return declared.stream()
                .flatMap(one -> one.events().entrySet().stream())
                .filter(receiver -> byTypes.test(receiver.getValue()))
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
    }

    /** The application's listeners are not all known any earlier. */
    @Override
    public void start() {
        senders = Stream.concat(Listeners.of(application).stream(), webhooks.stream())
                .map(receiver -> new Sender(receiver, eventTable, node))
                .toList();
        Map<String, List<String>> events = new TreeMap<>();
        senders.forEach(
                sender -> events.put(sender.receiver().name(), sender.receiver().types()));
        declarations.declare(SUBJECT, new Declared(events));
        declarations.putInForce();
        BackgroundLoop.Owner.super.start();
    }

    /** A process that runs one job and exits may be the only manager, so it first sends what is due. */
    @Override
    public void stop() {
        loop.stop();
        long deadline = System.nanoTime() + WAIT_AT_SHUTDOWN.toNanos();
        try {
            while (connections.trouble().isEmpty() && relay() && System.nanoTime() - deadline < 0) {
                new Signal().await(Duration.ofMillis(50));
            }
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(EventRelay.class)
                    .warn("The last events are left to another manager: {}", e.getMessage());
        }
        BackgroundLoop.Owner.super.stop();
    }

    @Override
    public List<BackgroundLoop> loops() {
        return Stream.concat(Stream.of(loop), senders.stream().map(Sender::loop))
                .toList();
    }

    /** It stops after the manager has ended or handed over its runs, and before the heartbeat. */
    @Override
    public int getPhase() {
        return 1;
    }
}
