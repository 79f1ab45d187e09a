package dev.partita.manager.internal.supervise;

import dev.partita.internal.PartitaProperties;
import dev.partita.internal.ledger.AttemptTable;
import dev.partita.internal.ledger.Ending;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.NodeTable;
import dev.partita.internal.step.Failure;
import dev.partita.manager.internal.dispatch.Cluster;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Declares dead nodes lost, and takes their partitions over. Every manager does so, for every run. */
public final class Reaper {

    private static final Logger log = LoggerFactory.getLogger(Reaper.class);

    private final NodeTable nodes;
    private final AttemptTable attempts;
    private final Cluster cluster;
    private final Replies replies;
    private final Coroner coroner;
    private final AtomicLong takeovers = new AtomicLong();
    private boolean mayTerminate = true;

    Reaper(Ledger ledger, Cluster cluster, Replies replies, PartitaProperties properties) {
        this.nodes = ledger.nodes();
        this.attempts = ledger.attempts();
        this.cluster = cluster;
        this.replies = replies;
        this.coroner = new Coroner(properties.lease(), System.nanoTime());
    }

    /** Tells whether some node is under suspicion, so that the next sweep should come soon. */
    public boolean sweep() {
        List<NodeTable.Silence> silences = silences();
        for (NodeTable.Silence silence : coroner.dead(silences, System.nanoTime())) {
            if (nodes.expire(silence)) {
                log.warn(
                        "Node '{}' is lost: {}",
                        silence.name(),
                        silence.connected() ? "its lease ran out" : "its connection closed");
                nodes.forgetTheLongDead();
            }
        }
        endTransactionsOfTheDead();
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
            coroner.lostTouch(System.nanoTime());
            throw e;
        }
    }

    private void endTransactionsOfTheDead() {
        try {
            nodes.endTransactionsOfTheDead();
        } catch (DataAccessException e) {
            if (Failure.isPassing(e)) {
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
