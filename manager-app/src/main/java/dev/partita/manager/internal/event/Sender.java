package dev.partita.manager.internal.event;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.NodeId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one receiver its deliveries, on a thread of its own, so that a slow receiver holds up nothing else. */
final class Sender {
    private static final Logger log = LoggerFactory.getLogger(Sender.class);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** The relay wakes the loop whenever a delivery is due. */
    private static final Duration UNTIL_WOKEN = Duration.ofDays(1);

    private final Receiver receiver;
    private final EventTable table;
    private final NodeId node;
    private final BackgroundLoop loop;

    Sender(Receiver receiver, EventTable table, NodeId node) {
        this.receiver = receiver;
        this.table = table;
        this.node = node;
        this.loop = new BackgroundLoop("sender to " + receiver.name(), () -> sendNext() ? Duration.ZERO : UNTIL_WOKEN);
    }

    Receiver receiver() {
        return receiver;
    }

    BackgroundLoop loop() {
        return loop;
    }

    /** Tells whether there was a delivery to try. */
    private boolean sendNext() {
        Optional<EventTable.Delivery> next = table.claim(receiver.name(), node);
        next.ifPresent(this::send);
        return next.isPresent();
    }

    private void send(EventTable.Delivery delivery) {
        try {
            receiver.deliver(delivery);
        } catch (Exception | Error e) {
            String cause = Failure.of(e instanceof ExecutionException ? requireNonNull(e.getCause()) : e)
                    .summary();
            if (delivery.attempts() == 1) {
                log.warn(
                        "Event {} has not reached '{}', and will be sent again: {}",
                        delivery.type(),
                        receiver.name(),
                        cause);
            }
            long seconds = Math.min(LONGEST_WAIT.toSeconds(), 1L << Math.min(delivery.attempts() - 1, 20));
            table.postpone(delivery.id(), Duration.ofSeconds(seconds), cause);
            return;
        }
        table.remove(delivery.id());
    }
}
