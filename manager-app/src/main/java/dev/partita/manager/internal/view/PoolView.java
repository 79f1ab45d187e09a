package dev.partita.manager.internal.view;

import dev.partita.internal.ledger.node.NodeTable;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pool's work and its workers.
 *
 * @param slotsWanted how many slots its runs could use now, those in use included
 * @param workers those that are up and not draining, whose slots are {@code slots}
 */
public record PoolView(String name, long slotsWanted, long waiting, long running, long workers, long slots) {
    /** Returns the default pool, and every other that has work or workers. */
    public static List<PoolView> all(ClusterCounts counts, NodeTable nodes) {
        Stream<PoolView> work = counts.pools().stream()
                .map(pool -> new PoolView(pool.name(), pool.wanted(), pool.waiting(), pool.running(), 0, 0));
        Stream<PoolView> workers = nodes.all().stream()
                .filter(NodeTable.Node::isUp)
                .map(NodeTable.Node::worker)
                .filter(Objects::nonNull)
                .filter(worker -> !worker.draining())
                .map(worker -> new PoolView(worker.pool(), 0, 0, 0, 1, worker.slots()));
        return List.copyOf(Stream.concat(Stream.of(empty("default")), Stream.concat(work, workers))
                .collect(Collectors.toMap(PoolView::name, pool -> pool, PoolView::plus, TreeMap::new))
                .values());
    }

    public static PoolView empty(String name) {
        return new PoolView(name, 0, 0, 0, 0, 0);
    }

    private PoolView plus(PoolView other) {
        return new PoolView(
                name,
                slotsWanted + other.slotsWanted,
                waiting + other.waiting,
                running + other.running,
                workers + other.workers,
                slots + other.slots);
    }
}
