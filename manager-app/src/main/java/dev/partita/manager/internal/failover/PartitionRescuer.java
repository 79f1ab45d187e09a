package dev.partita.manager.internal.failover;

import dev.partita.internal.PartitaProperties;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.Failure;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.supervise.Replies;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Declares dead nodes lost, and takes their partitions over. Every manager does so, for every run. */
public final class PartitionRescuer {

    private static final Logger log = LoggerFactory.getLogger(PartitionRescuer.class);

    private final NodeTable nodes;
    private final AttemptTable attempts;
    private final Cluster cluster;
    private final Replies replies;
    private final FailureDetector detector;
    private final AtomicLong takeovers = new AtomicLong();
    private boolean mayTerminate = true;

    PartitionRescuer(Ledger ledger, Cluster cluster, Replies replies, PartitaProperties properties) {
        this.nodes = ledger.nodes();
        this.attempts = ledger.attempts();
        this.cluster = cluster;
        this.replies = replies;
        this.detector = new FailureDetector(properties.lease(), System.nanoTime());
    }

    /**
     * Checks all nodes once. Returns true if some node has missed a heartbeat, so that the next check should come soon.
     */
    public boolean sweep() {
        List<NodeTable.Silence> silences = silences();
        for (NodeTable.Silence silence : detector.dead(silences, System.nanoTime())) {
            if (nodes.expire(silence)) {
                log.warn(
                        "Node '{}' is lost: {}",
                        silence.name(),
                        silence.connected() ? "its lease ran out" : "its connection closed");
                nodes.deleteOldNodes();
            }
        }
        endTransactionsOfLostNodes();
        List<AttemptTable.Open> orphans = attempts.orphaned();
        if (!orphans.isEmpty()) {
            int taken = attempts.end(orphans.stream()
                    .map(orphan -> Ending.lost(orphan, "Its worker '%s' was lost".formatted(orphan.worker())))
                    .toList());
            takeovers.addAndGet(taken);
            log.info("Took over {} partitions", taken);
            cluster.refresh();
            replies.wakeAll();
        }
        return !silences.isEmpty();
    }

    /** Returns how many partitions this manager has taken over. */
    public long takeovers() {
        return takeovers.get();
    }

    private List<NodeTable.Silence> silences() {
        try {
            return nodes.silences();
        } catch (DataAccessException e) {
            detector.noteDatabaseOutage(System.nanoTime());
            throw e;
        }
    }

    private void endTransactionsOfLostNodes() {
        try {
            nodes.endTransactionsOfLostNodes();
        } catch (DataAccessException e) {
            if (Failure.isTransient(e)) {
                throw e;
            }
            if (mayTerminate) {
                log.warn(
                        "Cannot end a lost node's transactions, so its locks stay until it dies. Let all nodes use one database role. {}",
                        e.getMostSpecificCause().getMessage());
            }
            mayTerminate = false;
        }
    }
}
