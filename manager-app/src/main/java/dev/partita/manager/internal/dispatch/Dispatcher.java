package dev.partita.manager.internal.dispatch;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Policy;
import dev.partita.internal.model.Tally;
import dev.partita.internal.model.Throughput;
import dev.partita.internal.transport.Address;
import dev.partita.internal.transport.PartitionRequest;
import dev.partita.internal.transport.Transport;
import dev.partita.manager.internal.run.OwnedRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one plan's window full: queues partitions in the ledger, and then publishes their requests. */
public final class Dispatcher {

    /** A request that has not been claimed by then may be lost, and any fitting worker takes it from the ledger. */
    private static final Duration REQUEST_OVERDUE = Duration.ofSeconds(1);

    private final OwnedRun run;
    private final Plan plan;
    private final long jobExecution;
    private final boolean splittable;
    private final PartitionTable partitions;
    private final PlanTable plans;
    private final Cluster cluster;
    private final Transport transport;
    private final Throughput throughput = new Throughput();

    private List<String> members;
    private @Nullable List<String> assignedTo;
    private long ended = -1;
    private long cursor;
    private int usableSlots;

    public Dispatcher(
            OwnedRun run,
            Plan plan,
            long jobExecution,
            boolean splittable,
            PartitionTable partitions,
            PlanTable plans,
            Cluster cluster,
            Transport transport) {
        this.splittable = splittable;
        this.run = run;
        this.plan = plan;
        this.jobExecution = jobExecution;
        this.partitions = partitions;
        this.plans = plans;
        this.cluster = cluster;
        this.transport = transport;
        this.members = plan.members();
    }

    public void dispatch(Tally tally) {
        long endedNow = tally.total() - tally.unfinished();
        throughput.add(ended < 0 ? 0 : Math.max(0, endedNow - ended));
        ended = endedNow;

        Policy.Placement placement = plan.policy().placement();
        cluster.pinIfUnpinned(plan);
        List<NodeTable.Node> workers = participants();
        int slots =
                workers.stream().mapToInt(worker -> cluster.slots(worker, plan)).sum();
        int share = FairShare.of(slots, placement.priority(), cluster.competitorsOf(plan, workers));
        int cap = Cluster.capOf(plan, run.orders());
        usableSlots = Math.min(share, cap);
        Window window = Window.of(plan.policy(), share, workers.size(), throughput.perSecond(), cap);

        List<String> recipients = workers.stream().map(NodeTable.Node::id).toList();
        boolean assignedToLostWorker =
                placement.pinsPartitions() && (assignedTo == null || !recipients.containsAll(assignedTo));
        // When many partitions end together, the window is briefly large. What it queued then would keep other plans
        // from their share for several rounds.
        boolean crowdsOutOthers = share < slots && tally.inFlight() > 2L * window.size();
        if (tally.of(PartitionState.QUEUED) > 0
                && (assignedToLostWorker || crowdsOutOthers || tally.inFlight() > cap || share == 0)) {
            partitions.recall(run.token(), plan.id());
            assignedTo = recipients;
            return;
        }
        assignedTo = recipients;

        long undispatched = tally.of(PartitionState.WAITING) + tally.of(PartitionState.RETURNED);
        int room = (int) Math.min(undispatched, window.size() - tally.inFlight());
        // While plenty is queued, wait until there is room for a full request to each worker: larger batches are
        // cheaper.
        boolean shouldSendNow = room >= Math.min(undispatched, (long) window.batch() * workers.size())
                || tally.inFlight() < share + window.batch();
        if (room > 0 && shouldSendNow) {
            List<Long> next = next(tally, room);
            if (!next.isEmpty()) {
                int batch = tally.inFlight() == 0 && share == slots ? firstBatch(window, workers) : window.batch();
                send(queue(next, shouldLeaveToPool(window) ? null : workers), batch, workers.size());
            }
        }
    }

    /** Returns how many partitions of the plan could run at once, as of the last dispatch. */
    public int usableSlots() {
        return usableSlots;
    }

    /**
     * Returns the size of the first requests. Idle workers can fill all their free slots at once, so each needs only
     * one request.
     */
    private int firstBatch(Window window, List<NodeTable.Node> workers) {
        Map<String, Integer> load = partitions.load();
        int fewestFree = workers.stream()
                .mapToInt(worker -> cluster.slots(worker, plan) - load.getOrDefault(worker.id(), 0))
                .min()
                .orElse(1);
        return plan.policy().failover().enabled() ? Math.max(window.batch(), fewestFree) : 1;
    }

    /**
     * Tells whether to queue partitions for the whole pool instead of assigning them to workers. The broker spreads
     * requests over its consumers. Without a broker, long partitions must be assigned, or the first worker to poll
     * would take them all.
     */
    private boolean shouldLeaveToPool(Window window) {
        return !plan.policy().placement().pinsPartitions()
                && (transport.isUp() ? cluster.wholePoolFits(plan) : window.batch() > 1);
    }

    private List<NodeTable.Node> participants() {
        List<NodeTable.Node> live = cluster.workersFor(plan);
        Integer limit = plan.policy().placement().maxWorkers();
        if (limit == null) {
            return live;
        }
        List<String> idlestFirst = live.stream()
                .sorted(Comparator.comparingInt(node ->
                        requireNonNull(node.worker()).running() - node.worker().slots()))
                .map(NodeTable.Node::id)
                .toList();
        List<String> chosen = Placement.members(members, idlestFirst, limit);
        if (!chosen.equals(members)) {
            plans.setMembers(run.token(), plan.id(), chosen);
            members = chosen;
        }
        return live.stream().filter(node -> chosen.contains(node.id())).toList();
    }

    /** Returned partitions go first: they have waited longest. */
    private List<Long> next(Tally tally, int room) {
        List<Long> next = new ArrayList<>();
        if (tally.of(PartitionState.RETURNED) > 0) {
            next.addAll(partitions.due(plan.id(), room));
        }
        int wanted = (int) Math.min(room - next.size(), tally.of(PartitionState.WAITING));
        if (wanted > 0) {
            List<Long> waiting = partitions.waiting(plan.id(), cursor, wanted);
            if (waiting.size() < wanted) {
                // Subtasks commit out of order, and a dispatch can fail, so some waiting partitions may have ids below
                // the cursor.
                waiting = partitions.waiting(plan.id(), 0, wanted);
            }
            cursor = waiting.isEmpty() ? 0 : waiting.get(waiting.size() - 1);
            next.addAll(waiting);
        }
        return next;
    }

    /** @param workers the workers to assign the partitions to, or null to leave them to the whole pool */
    private List<PartitionTable.Queued> queue(List<Long> ids, @Nullable List<NodeTable.Node> workers) {
        List<String> nodes = null;
        if (workers != null) {
            Map<String, Integer> load = partitions.load();
            List<Placement.WorkerLoad> loads = workers.stream()
                    .map(worker -> new Placement.WorkerLoad(
                            worker.id(), cluster.slots(worker, plan), load.getOrDefault(worker.id(), 0)))
                    .toList();
            nodes = Placement.assign(plan.policy().placement().distribution(), ids, loads);
        }
        List<PartitionTable.Assignment> assignments = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            assignments.add(new PartitionTable.Assignment(ids.get(i), nodes == null ? null : nodes.get(i)));
        }
        boolean requested = workers == null ? transport.isUp() : transport.reachesNodes();
        Duration pollAfter = requested ? REQUEST_OVERDUE : Duration.ZERO;
        return partitions.queue(run.token(), plan, jobExecution, assignments, pollAfter, splittable);
    }

    private void send(List<PartitionTable.Queued> queued, int batch, int workers) {
        Address pool = Address.ofPool(plan.policy().placement().pool());
        int size = Math.max(1, Math.min(batch, (queued.size() + workers - 1) / workers));
        queued.stream()
                .collect(Collectors.groupingBy(
                        partition -> partition.node() == null ? pool : Address.ofWorker(partition.node()),
                        Collectors.mapping(
                                partition -> new PartitionRequest.Item(partition.id(), partition.stepExecutionId()),
                                Collectors.toList())))
                .forEach((address, items) -> {
                    for (int from = 0; from < items.size(); from += size) {
                        transport.send(
                                address,
                                new PartitionRequest(
                                        plan.workerStep(), items.subList(from, Math.min(items.size(), from + size))));
                    }
                });
    }
}
