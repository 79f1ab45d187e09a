package dev.partita;

import java.time.Instant;
import java.util.Map;

/**
 * Something that people should hear of. Take it with an {@code @EventListener} on the managers. One of them gets each
 * event, at least once: if a listener throws, or its manager dies, the event comes again. Partita implements this
 * interface, and may add methods to it.
 *
 * <p>A listener is known by its class and method. Give its annotation an {@code id} to rename it while events wait for it.
 */
public interface PartitaEvent {
    /** Returns the id, which stays the same when the event comes again. */
    String id();

    /**
     * Returns {@code run.completed}, {@code run.failed}, {@code run.stopped}, {@code run.late}, {@code schedule.refused},
     * {@code schedule.missed} or {@code worker.lost}. A later release may add types.
     */
    String type();

    /** Returns when it happened. */
    Instant timestamp();

    /** Returns the run as the REST API shows it, or what is known of the firing or the worker. */
    Map<String, Object> data();
}
