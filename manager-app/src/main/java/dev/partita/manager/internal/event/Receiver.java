package dev.partita.manager.internal.event;

import java.util.List;

/** Takes events, one at a time. */
interface Receiver {
    List<String> ALL_TYPES = List.of(
            "run.completed",
            "run.failed",
            "run.late",
            "run.stopped",
            "schedule.missed",
            "schedule.refused",
            "worker.lost");

    /** Returns the name that its deliveries are stored under. */
    String name();

    /** Returns the types of the events that it gets, sorted. */
    List<String> types();

    /** Returns once the receiver has accepted the event, and throws if it has not. */
    void deliver(EventTable.Delivery delivery) throws Exception;
}
