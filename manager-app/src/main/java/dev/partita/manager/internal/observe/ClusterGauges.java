package dev.partita.manager.internal.observe;

import dev.partita.internal.background.BackgroundLoop;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.query.ClusterCounts;
import dev.partita.internal.transport.Transport;
import dev.partita.manager.internal.failover.PartitionRescuer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Reads the state of the cluster in the background, so that a scrape never waits for the database. */
final class ClusterGauges implements MeterBinder, AutoCloseable {

    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private record Series(String name, Tags tags) {}

    private final Ledger ledger;
    private final Transport transport;
    private final PartitionRescuer rescuer;
    private final List<MeterRegistry> registries = new CopyOnWriteArrayList<>();
    private final BackgroundLoop loop = BackgroundLoop.every(INTERVAL, "census", this::refresh);
    private volatile @Nullable Map<Series, Long> values;

    ClusterGauges(Ledger ledger, Transport transport, PartitionRescuer rescuer) {
        this.ledger = ledger;
        this.transport = transport;
        this.rescuer = rescuer;
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        FunctionCounter.builder("partita.takeovers", rescuer, PartitionRescuer::takeovers)
                .description("Partitions that this manager has taken from lost workers")
                .register(registry);
        registries.add(registry);
        if (!loop.isRunning()) {
            loop.start();
        }
    }

    @Override
    public void close() {
        loop.stop();
    }

    private void refresh() {
        Map<Series, Long> read = null;
        try {
            read = read();
        } finally {
            values = read;
        }
        for (MeterRegistry registry : registries) {
            for (Series series : read.keySet()) {
                if (registry.find(series.name()).tags(series.tags()).gauge() == null) {
                    Gauge.builder(series.name(), () -> valueOf(series))
                            .tags(series.tags())
                            .register(registry);
                }
            }
        }
    }

    /**
     * Returns NaN during a database outage. The series of a pool that is no longer in use stay, with the value zero.
     */
    private double valueOf(Series series) {
        Map<Series, Long> known = values;
        return known == null ? Double.NaN : known.getOrDefault(series, 0L).doubleValue();
    }

    private Map<Series, Long> read() {
        Map<Series, Long> read = new HashMap<>();
        addToPool(read, "default", 0, 0, 0, 0);
        ClusterCounts.Runs runs = ledger.clusterCounts().runs();
        if (runs.active() > 0) {
            ledger.clusterCounts()
                    .pools()
                    .forEach(pool -> addToPool(read, pool.name(), pool.waiting(), pool.running(), 0, 0));
        }
        for (NodeTable.Node node : ledger.nodes().all()) {
            NodeTable.WorkerReport worker = node.worker();
            if (worker != null && node.isUp() && !worker.draining()) {
                addToPool(read, worker.pool(), 0, 0, 1, worker.slots());
            }
        }
        read.put(new Series("partita.active.runs", Tags.empty()), runs.active());
        read.put(new Series("partita.unowned.runs", Tags.empty()), runs.unowned());
        read.put(new Series("partita.overdue.schedules", Tags.empty()), runs.overdueSchedules());
        read.put(new Series("partita.broker.outage", Tags.empty()), transport.outage() == null ? 0L : 1L);
        for (Transport.QueueDepth queue : transport.depths()) {
            read.put(new Series("partita.queue.messages", Tags.of("queue", queue.name())), queue.messages());
            read.put(new Series("partita.queue.consumers", Tags.of("queue", queue.name())), queue.consumers());
        }
        return read;
    }

    private static void addToPool(
            Map<Series, Long> read, String pool, long waiting, long running, long workers, long slots) {
        Map.of(
                        "partita.partitions.waiting",
                        waiting,
                        "partita.partitions.running",
                        running,
                        "partita.workers",
                        workers,
                        "partita.slots",
                        slots)
                .forEach((name, value) -> read.merge(new Series(name, Tags.of("pool", pool)), value, Long::sum));
    }
}
