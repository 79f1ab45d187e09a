package dev.partita.internal.transport;

/**
 * A queue, without the installation's prefix.
 *
 * @param personal whether it belongs to one process, and expires soon after that has ended
 */
public record Address(String name, boolean personal) {

    static final Address PARKED = new Address("parked", false);

    /** No queue has this name. The broker confirms a message to it, and drops it. */
    static final Address NOWHERE = new Address("nowhere", true);

    public static Address ofPool(String pool) {
        return new Address("requests." + pool, false);
    }

    public static Address ofWorker(String node) {
        return new Address("worker." + node, true);
    }

    public static Address ofManager(String node) {
        return new Address("replies." + node, true);
    }
}
