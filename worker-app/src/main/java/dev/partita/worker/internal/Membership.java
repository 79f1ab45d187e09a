package dev.partita.worker.internal;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.node.WorkerRole;

/** Reports this worker's state with each heartbeat, and carries out the operators' orders that come back. */
final class Membership implements WorkerRole {

    private final AttemptTable.Claimant claimant;
    private final Slots slots;
    private final ThreadDumper dumper;
    private NodeTable.Orders lastOrders = new NodeTable.Orders(null, false, false);

    Membership(AttemptTable.Claimant claimant, Slots slots, ThreadDumper dumper) {
        this.claimant = claimant;
        this.slots = slots;
        this.dumper = dumper;
    }

    @Override
    public String name() {
        return claimant.name();
    }

    @Override
    public NodeTable.WorkerReport report() {
        return new NodeTable.WorkerReport(
                claimant.pool(),
                claimant.steps().get(),
                slots.size(),
                slots.running().size(),
                !slots.isAccepting());
    }

    @Override
    public void applyOrders(NodeTable.Orders orders) {
        if (orders.dump()) {
            dumper.answerSoon();
        }
        if (!orders.equals(lastOrders)) {
            lastOrders = orders;
            if (orders.slots() != null) {
                slots.resize(orders.slots());
            }
            slots.drain(orders.drain());
        }
    }
}
