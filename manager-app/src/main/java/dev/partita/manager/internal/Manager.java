package dev.partita.manager.internal;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.manager.internal.failover.Sweeper;
import dev.partita.manager.internal.run.OwnedRuns;
import java.time.Duration;
import java.util.List;

/** Starts the manager's loops, and hands its runs over on shutdown. */
final class Manager implements BackgroundLoop.Owner {

    private final OwnedRuns runs;
    private final Duration drainTimeout;
    private final List<BackgroundLoop> loops;

    Manager(OwnedRuns runs, Sweeper sweeper, ManagerProperties properties) {
        this.runs = runs;
        this.drainTimeout = properties.drainTimeout();
        this.loops = sweeper.loops();
    }

    @Override
    public void start() {
        runs.open();
        BackgroundLoop.Owner.super.start();
    }

    @Override
    public void stop() {
        BackgroundLoop.Owner.super.stop();
        runs.handOver(drainTimeout);
    }

    @Override
    public List<BackgroundLoop> loops() {
        return loops;
    }

    @Override
    public boolean runsNeedIt() {
        return true;
    }
}
