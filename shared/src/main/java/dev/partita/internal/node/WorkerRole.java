package dev.partita.internal.node;

import dev.partita.internal.ledger.node.NodeTable;

/** The worker in this process, as the heartbeat sees it. Neither call may block. */
public interface WorkerRole {

    String name();

    NodeTable.WorkerReport report();

    void applyOrders(NodeTable.Orders orders);
}
