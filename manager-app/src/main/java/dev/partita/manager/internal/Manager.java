package dev.partita.manager.internal;

import dev.partita.internal.node.Duty;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.own.OwnedRuns;
import dev.partita.manager.internal.supervise.Adopter;
import dev.partita.manager.internal.supervise.Reaper;
import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/** Starts the manager's duties, and hands its runs over on shutdown. */
final class Manager implements SmartLifecycle {

    private final OwnedRuns runs;
    private final Duration drainTimeout;
    private final Duty sweeper;

    Manager(OwnedRuns runs, Reaper reaper, Adopter adopter, Cluster cluster, ManagerProperties properties) {
        this.runs = runs;
        this.drainTimeout = properties.drainTimeout();
        this.sweeper = new Duty("sweeper", () -> {
            boolean suspicious = reaper.sweep();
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
