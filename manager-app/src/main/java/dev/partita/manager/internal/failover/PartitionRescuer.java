package dev.partita.manager.internal.failover;

import dev.partita.internal.PartitaProperties;
import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.node.Heartbeat;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.supervise.Replies;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares dead nodes lost, and takes their partitions over. Every manager does so, for every run. */
public final class PartitionRescuer {

    private static final Logger log = LoggerFactory.getLogger(PartitionRescuer.class);

    private final NodeTable nodes;
    private final AttemptTable attempts;
    private final Cluster cluster;
    private final Replies replies;
    private final NodeId self;
    private final Heartbeat heartbeat;
    private final FailureDetector detector;
    private final AtomicLong takeovers = new AtomicLong();
    private long sweptAt = System.nanoTime();

    PartitionRescuer(
            NodeTable nodes,
            AttemptTable attempts,
            Cluster cluster,
            Replies replies,
            NodeId self,
            Heartbeat heartbeat,
            PartitaProperties properties) {
        this.self = self;
        this.heartbeat = heartbeat;
        this.nodes = nodes;
        this.attempts = attempts;
        this.cluster = cluster;
        this.replies = replies;
        this.detector = new FailureDetector(properties.lease(), System.nanoTime());
    }

    /** Checks all nodes once. Tells whether one has lost its connection, and so may be dead or about to be declared so. */
    boolean declareLostNodes() {
        List<NodeTable.Silence> silences = silences();
        List<NodeTable.Silence> dead = detector.dead(silences, System.nanoTime());
        BackgroundLoop.forEach(dead, silence -> {
            if (nodes.expire(silence)) {
                log.warn(
                        "Node '{}' is lost: {}",
                        silence.name(),
                        silence.connected() ? "its lease ran out" : "its connection closed");
                nodes.deleteOldNodes();
            }
        });
        return silences.stream().anyMatch(silence -> !silence.connected());
    }

    void takeOverPartitions() {
        List<Ending> endings = attempts.orphaned().stream()
                .map(orphan -> Ending.lost(orphan, "Its worker '%s' was lost".formatted(orphan.worker())))
                .toList();
        if (!endings.isEmpty()) {
            attempts.endEach(endings, (recorded, taken) -> {
                takeovers.addAndGet(taken);
                log.info("Took over {} partitions", taken);
            });
            cluster.refresh();
            replies.wakeAll();
        }
    }

    /** Returns how many partitions this manager has taken over. */
    public long takeovers() {
        return takeovers.get();
    }

    /** What has interrupted this manager's own heartbeat, such as a read-only spell, has probably silenced the others. */
    private List<NodeTable.Silence> silences() {
        long previous = sweptAt;
        sweptAt = System.nanoTime();
        boolean outage = true;
        try {
            List<NodeTable.Silence> silences = nodes.silences();
            // After a failover, the heartbeat may still be waiting for the old server, and so not have failed yet.
            outage = heartbeat.wasInterruptedSince(previous)
                    || silences.stream().anyMatch(silence -> silence.id().equals(self.value()) && !silence.connected());
            return silences;
        } finally {
            if (outage) {
                detector.noteDatabaseOutage(System.nanoTime());
            }
        }
    }
}
