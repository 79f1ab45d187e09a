package dev.partita.internal.node;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.model.NodeId;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;

/** Renews this node's lease, on a connection that nothing else uses. */
public final class Heartbeat implements SmartLifecycle, AutoCloseable {

    private static final Duration LONGEST_INTERVAL = Duration.ofMillis(500);

    private final NodeTable nodes;
    private final NodeId node;
    private final Duration lease;
    private final boolean manager;
    private final @Nullable WorkerRole worker;
    private final String name;
    private final BackgroundLoop loop;

    private volatile long renewedAt;
    private volatile long failedAt = System.nanoTime();
    private volatile @Nullable String failure;

    /** Joins the cluster at once, so that a job launched during start-up has a live owner. */
    public Heartbeat(NodeTable nodes, NodeId node, Duration lease, boolean manager, @Nullable WorkerRole worker) {
        this.nodes = nodes;
        this.node = node;
        this.lease = lease;
        this.manager = manager;
        this.worker = worker;
        this.name = worker != null ? worker.name() : defaultName();
        Duration quarter = lease.dividedBy(4);
        this.loop = BackgroundLoop.every(
                quarter.compareTo(LONGEST_INTERVAL) < 0 ? quarter : LONGEST_INTERVAL, "heartbeat", this::renewLease);
        renewLease();
        loop.start();
    }

    /** Returns the process id and host name. */
    public static String defaultName() {
        return ManagementFactory.getRuntimeMXBean().getName();
    }

    public boolean isManager() {
        return manager;
    }

    public String name() {
        return name;
    }

    /**
     * Tells whether the lease is certainly still valid. To be safe, it is counted from when the last renewal was sent.
     */
    public boolean holdsLease() {
        return System.nanoTime() - renewedAt < lease.toNanos();
    }

    /** Returns why the last renewal failed, or null if it did not. */
    public @Nullable String failure() {
        return failure;
    }

    /** Tells whether a renewal has failed since the given {@link System#nanoTime()}. It tries one now, to be sure. */
    public boolean failedSince(long time) {
        try {
            renewLease();
        } catch (DataAccessException e) {
            return true;
        }
        return failedAt - time > 0;
    }

    /** Tells the cluster of a change without waiting for the next beat. */
    public void renewSoon() {
        loop.wake();
    }

    private synchronized void renewLease() {
        long sentAt = System.nanoTime();
        try {
            NodeTable.Orders orders = nodes.renew(node, name, lease, manager, worker == null ? null : worker.report());
            renewedAt = sentAt;
            failure = null;
            if (worker != null) {
                worker.applyOrders(orders);
            }
        } catch (DataAccessException e) {
            failedAt = System.nanoTime();
            failure = e.getMostSpecificCause().getMessage();
            throw e;
        }
    }

    @Override
    public void start() {
        if (!loop.isRunning()) {
            loop.start();
        }
        loop.wake();
    }

    @Override
    public void stop() {
        loop.stop();
        try {
            nodes.leave(node);
        } catch (DataAccessException e) {
            LoggerFactory.getLogger(Heartbeat.class)
                    .warn("Could not sign off; the others will notice by themselves: {}", e.getMessage());
        }
    }

    /** Ends the heartbeat of an application that failed to start. */
    @Override
    public void close() {
        loop.stop();
    }

    @Override
    public boolean isRunning() {
        return loop.isRunning();
    }

    /** A low phase, so that the heartbeat stops only after the manager and the worker have handed their work over. */
    @Override
    public int getPhase() {
        return 0;
    }
}
