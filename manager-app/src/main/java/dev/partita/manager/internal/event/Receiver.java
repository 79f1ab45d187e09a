package dev.partita.manager.internal.event;

import dev.partita.internal.ledger.run.EventTable;

/** Takes events, one at a time. */
interface Receiver {
    /** Returns the name that its deliveries are stored under. */
    String name();

    boolean wants(String type);

    /** Returns once the receiver has accepted the event, and throws if it has not. */
    void deliver(EventTable.Delivery delivery) throws Exception;
}
