package dev.partita.worker.internal.heartbeat;

import dev.partita.internal.ledger.AttemptTable;
import dev.partita.internal.ledger.NodeTable;
import dev.partita.internal.node.WorkerRole;
import dev.partita.worker.internal.execute.Slots;

/** What this worker tells the cluster with each heartbeat, and what it is told. */
public final class Membership implements WorkerRole {

    private final AttemptTable.Claimant claimant;
    private final Slots slots;
    private NodeTable.Orders obeyed = new NodeTable.Orders(null, false);

    Membership(AttemptTable.Claimant claimant, Slots slots) {
        this.claimant = claimant;
        this.slots = slots;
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
    public void obey(NodeTable.Orders orders) {
        if (!orders.equals(obeyed)) {
            obeyed = orders;
            if (orders.slots() != null) {
                slots.resize(orders.slots());
            }
            slots.drain(orders.drain());
        }
    }
}
