package dev.partita.manager.internal;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.failover.Adopter;
import dev.partita.manager.internal.failover.PartitionRescuer;
import dev.partita.manager.internal.run.OwnedRuns;
import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/** Starts the manager's loops, and hands its runs over on shutdown. */
final class Manager implements SmartLifecycle {

    private final OwnedRuns runs;
    private final Duration drainTimeout;
    private final BackgroundLoop sweeper;

    Manager(OwnedRuns runs, PartitionRescuer rescuer, Adopter adopter, Cluster cluster, ManagerProperties properties) {
        this.runs = runs;
        this.drainTimeout = properties.drainTimeout();
        this.sweeper = new BackgroundLoop("sweeper", () -> {
            boolean suspicious = rescuer.sweep();
            cluster.refresh();
            adopter.sweep();
            return Duration.ofMillis(suspicious || runs.count() > 0 ? 250 : 500);
        });
    }

    @Override
    public void start() {
        runs.open();
        sweeper.start();
    }

    @Override
    public void stop() {
        sweeper.stop();
        runs.handOver(drainTimeout);
    }

    @Override
    public boolean isRunning() {
        return sweeper.isRunning();
    }
}
