package dev.partita.manager.internal.split;

import dev.partita.Partition;
import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.PartitionIds;
import dev.partita.internal.ledger.PartitionTable;
import dev.partita.internal.ledger.Plan;
import dev.partita.internal.ledger.StepTable;
import dev.partita.internal.ledger.StockPartitions;
import dev.partita.internal.ledger.Tenure;
import dev.partita.internal.step.Drafts;
import dev.partita.internal.step.Failure;
import dev.partita.internal.step.Policy;
import dev.partita.internal.step.StepDefinition;
import dev.partita.manager.internal.dispatch.Cluster;
import dev.partita.manager.internal.own.OwnedRun;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobInterruptedException;

/** Gives a step its plan. A plan outlives job executions: a restart reopens it, and an adoption finds it as it is. */
public final class Planner {

    private final Ledger ledger;
    private final Drafts drafts;
    private final Cluster cluster;
    private final Inheritance inheritance;

    Planner(Ledger ledger, Drafts drafts, Cluster cluster, Inheritance inheritance) {
        this.ledger = ledger;
        this.drafts = drafts;
        this.cluster = cluster;
        this.inheritance = inheritance;
    }

    public Plan planFor(OwnedRun run, StepDefinition step, Policy policy) throws JobInterruptedException {
        Tenure tenure = run.tenure();
        List<StepTable.Entry> history = ledger.steps().history(tenure.run(), step.name());
        Plan stored = ledger.plans().of(tenure.run()).stream()
                .filter(plan -> plan.step().equals(step.name()))
                .findFirst()
                .orElse(null);
        if (stored != null && stored.state() == Plan.State.PLANNING) {
            ledger.plans().discard(tenure, stored.id());
            return make(run, step, policy, history);
        }
        if (stored == null || isSpent(stored, history) || isReplaced(stored, tenure, policy)) {
            return make(run, step, policy, history);
        }
        if (stored.launch() == tenure.launch() && wasOnlyHandedOver(stored, history)) {
            return stored;
        }
        if (!stored.selective()) {
            ledger.partitions().reopen(tenure, stored.id());
        }
        return ledger.plans()
                .open(tenure, stored.id(), policy, present(history))
                .orElseThrow(run::deposed);
    }

    private static long present(List<StepTable.Entry> history) {
        return history.get(history.size() - 1).id();
    }

    /** Otherwise the step has ended since the plan was opened, and the flow has come back to it. */
    private static boolean wasOnlyHandedOver(Plan plan, List<StepTable.Entry> history) {
        List<StepTable.Entry> earlier = history.subList(0, history.size() - 1);
        long since = plan.openedBy() != 0
                ? plan.openedBy()
                : earlier.get(earlier.size() - 1).id();
        return plan.state() != Plan.State.CLOSED
                || earlier.stream().filter(entry -> entry.id() >= since).allMatch(StepTable.Entry::handedOver);
    }

    private static boolean isSpent(Plan plan, List<StepTable.Entry> history) {
        return history.stream().skip(plan.generation() - 1L).anyMatch(entry -> entry.status() == BatchStatus.COMPLETED);
    }

    private static boolean isReplaced(Plan plan, Tenure tenure, Policy policy) {
        return policy.replanOnRestart() && plan.launch() != tenure.launch();
    }

    /** Stores the plan in short statements. It stays hidden until the last, so it appears whole or not at all. */
    private Plan make(OwnedRun run, StepDefinition step, Policy policy, List<StepTable.Entry> history)
            throws JobInterruptedException {
        Optional<StockPartitions> stock =
                policy.replanOnRestart() ? Optional.empty() : inheritance.find(run, step, history);
        Plan plan = ledger.plans()
                .create(run.tenure(), step.name(), history.size(), step.workerStep(), policy)
                .orElseThrow(run::deposed);
        try {
            stock.ifPresentOrElse(found -> inheritance.fill(run, plan, found), () -> split(run, step, plan));
        } catch (RuntimeException e) {
            if (!Failure.isOutage(e)) {
                ledger.plans().discard(run.tenure(), plan.id());
            }
            if (e instanceof CancellationException && run.wantsStop()) {
                throw new JobInterruptedException("Stopped while planning");
            }
            throw e;
        }
        return ledger.plans()
                .open(run.tenure(), plan.id(), policy, present(history))
                .orElseThrow(run::deposed);
    }

    private void split(OwnedRun run, StepDefinition step, Plan plan) {
        Policy policy = plan.policy();
        int gridSize = policy.gridSize() != null ? policy.gridSize() : Math.max(1, cluster.slotsFor(plan));
        try (Stream<Partition> partitions = step.partitioner().partition(gridSize)) {
            drafts.store(
                    plan.workerStep(),
                    partitions.map(partition -> unlessStopped(run, partition)),
                    batch -> insert(run, plan, batch));
            ledger.partitions().repeatedName(plan.id()).ifPresent(name -> {
                throw new IllegalArgumentException("The partitioner made two partitions named '%s'".formatted(name));
            });
        }
    }

    private void insert(OwnedRun run, Plan plan, List<PartitionTable.Draft> batch) {
        int first = ledger.plans().takeNumbers(plan.id(), batch.size()).orElseThrow(run::deposed);
        drafts.checkPlanSize(first - 1L + batch.size());
        if (!ledger.partitions().insert(run.tenure(), PartitionIds.of(plan.id(), first), batch)) {
            throw run.deposed();
        }
    }

    private static Partition unlessStopped(OwnedRun run, Partition partition) {
        if (run.wantsStop()) {
            throw new CancellationException();
        }
        return partition;
    }
}
