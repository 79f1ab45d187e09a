package dev.partita.internal.transport;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends and receives messages, any of which may be lost. No call blocks or fails because of the broker. */
public interface Transport {

    /** The {@code database} transport: no messages at all, so every node polls. */
    Transport NONE = new Transport() {};

    record Outage(Duration length, String cause) {}

    record QueueDepth(String name, long messages, long consumers) {}

    interface Receiver<T> {

        /**
         * Handles a message, which is then acknowledged.
         *
         * @return false to leave the message to another consumer
         * @throws UnusableMessageException to park it
         */
        boolean receive(T message);

        /** Tells whether it wants messages now. The transport asks many times a second. */
        default boolean isListening() {
            return true;
        }
    }

    /** Tells whether a message sent now is likely to arrive. */
    default boolean isUp() {
        return false;
    }

    /** Tells whether a message to one particular node is likely to arrive. Nodes that may not declare queues have none. */
    default boolean reachesNodes() {
        return false;
    }

    /** Returns the broker's present outage, or null if it is up or this transport has no broker. */
    default @Nullable Outage outage() {
        return null;
    }

    default void send(Address to, Object message) {}

    /** Consumes from these queues for as long as the transport runs. */
    default <T> void listen(List<Address> at, Class<T> type, Receiver<T> receiver) {}

    /** Adds a queue to those that {@link #depths()} measures. */
    default void watch(Address queue) {}

    /** Returns the depths of the queues that this node uses or watches, as last seen. */
    default List<QueueDepth> depths() {
        return List.of();
    }
}
