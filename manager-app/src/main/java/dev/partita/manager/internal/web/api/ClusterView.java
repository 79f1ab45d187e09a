package dev.partita.manager.internal.web.api;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.transport.Transport;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes, and the queues of the workers' pools and of the answering manager.
 *
 * @param brokerError why the broker cannot be reached; the depths are then the last that were seen
 * @param deadLetters the messages that no node could use, and that were parked
 */
public record ClusterView(
        List<NodeView> nodes,
        List<Transport.QueueDepth> queues,
        long deadLetters,
        @Nullable String brokerError) {

    /**
     * @param worker null unless the node is a worker
     * @param orderedSlots what an operator has asked for, which may be more than its connections allow
     */
    public record NodeView(
            String name,
            @Nullable String version,
            String status,
            boolean manager,
            NodeTable.@Nullable WorkerReport worker,
            @Nullable Integer orderedSlots,
            Instant startedAt,
            Instant heartbeatAt) {}

    public static ClusterView of(NodeTable nodes, Transport transport) {
        List<Transport.QueueDepth> queues = transport.depths();
        Transport.Outage outage = transport.outage();
        return new ClusterView(
                nodes.all().stream().map(ClusterView::node).toList(),
                queues,
                queues.stream()
                        .filter(queue -> queue.name().endsWith(".parked")
                                && !queue.name().endsWith(".requests.parked"))
                        .mapToLong(Transport.QueueDepth::messages)
                        .sum(),
                outage == null ? null : outage.cause());
    }

    private static NodeView node(NodeTable.Node node) {
        return new NodeView(
                node.name(),
                node.version(),
                statusOf(node),
                node.manager(),
                node.worker(),
                node.orderedSlots(),
                node.startedAt(),
                node.heartbeatAt());
    }

    static String statusOf(NodeTable.Node node) {
        return node.isUp() && node.worker() != null && node.worker().draining() ? "DRAINING" : node.status();
    }
}
