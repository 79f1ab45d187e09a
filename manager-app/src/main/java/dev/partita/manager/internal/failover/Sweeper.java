package dev.partita.manager.internal.failover;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.manager.internal.dispatch.Cluster;
import java.time.Duration;
import java.util.List;

/** Looks for lost nodes and their work: often while a run is active, and seldom while none is. */
public final class Sweeper {

    private static final Duration AFTER_DISCONNECTION = Duration.ofMillis(100);
    private static final Duration WHILE_BUSY = Duration.ofMillis(250);
    private static final Duration WHILE_IDLE = Duration.ofSeconds(1);

    /** While no run is active there is nothing to take over, so most sweeps only look at the heartbeats and the runs. */
    private static final Duration FULL_SWEEP_WHILE_IDLE = Duration.ofSeconds(5);

    private final PartitionRescuer rescuer;
    private final LockWatch locks;
    private final Cluster cluster;
    private final Adopter adopter;
    private volatile boolean busy = true;
    private long fullSweepAt;

    Sweeper(PartitionRescuer rescuer, LockWatch locks, Cluster cluster, Adopter adopter) {
        this.rescuer = rescuer;
        this.locks = locks;
        this.cluster = cluster;
        this.adopter = adopter;
    }

    /** An adoption may wait long for a connection of the application's pool, so it has a thread of its own. */
    public List<BackgroundLoop> loops() {
        return List.of(new BackgroundLoop("sweeper", this::sweep), new BackgroundLoop("adopter", this::adopt));
    }

    private Duration adopt() {
        busy = adopter.sweep();
        return pause();
    }

    private Duration sweep() {
        boolean disconnection = rescuer.declareLostNodes();
        if (busy || disconnection || System.nanoTime() - fullSweepAt > FULL_SWEEP_WHILE_IDLE.toNanos()) {
            fullSweepAt = System.nanoTime();
            locks.sweep();
            rescuer.takeOverPartitions();
            cluster.refresh();
            locks.checkRightsOver(cluster.liveNodes());
        }
        return disconnection ? AFTER_DISCONNECTION : pause();
    }

    private Duration pause() {
        return busy ? WHILE_BUSY : WHILE_IDLE;
    }
}
