package dev.partita.manager.internal.supervise;

import dev.partita.internal.background.Signal;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.transport.Address;
import dev.partita.internal.transport.PartitionReply;
import dev.partita.internal.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Wakes the supervisor of the plan that a reply is about. A reply decides nothing, so a doubled one does no harm. */
public final class Replies implements Transport.Receiver<PartitionReply> {

    private final Map<Signal, Long> waiting = new ConcurrentHashMap<>();

    Replies(Transport transport, NodeId node) {
        transport.listen(List.of(Address.ofManager(node.value())), PartitionReply.class, this);
    }

    @Override
    public boolean receive(PartitionReply reply) {
        waiting.forEach((signal, plan) -> {
            if (plan == reply.plan()) {
                signal.raise();
            }
        });
        return true;
    }

    void subscribe(long plan, Signal signal) {
        waiting.put(signal, plan);
    }

    int plans() {
        return waiting.size();
    }

    void unsubscribe(Signal signal) {
        waiting.remove(signal);
    }

    public void wakeAll() {
        waiting.keySet().forEach(Signal::raise);
    }
}
