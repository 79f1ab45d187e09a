package dev.partita.manager.internal.view;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.launch.Mask;
import dev.partita.manager.internal.launch.Refusal;
import java.util.List;
import java.util.Map;

/** Reads what one run has stored, as operators may see it: with the values of its secret parameters masked. */
public final class RunDetails {
    private final Run run;
    private final Ledger ledger;
    private final Mask mask;

    RunDetails(Run run, Ledger ledger, Mask mask) {
        this.run = run;
        this.ledger = ledger;
        this.mask = mask;
    }

    public Map<String, String> parameters() {
        return mask.texts(ledger.values().parametersOf(run));
    }

    public List<PartitionSearch.Item> partitions(
            long plan, PartitionSearch.Filter filter, PartitionSearch.Position after, int limit) {
        return ledger.search().find(plan, filter, after, limit).stream()
                .map(mask::item)
                .toList();
    }

    public PartitionSearch.Item partition(long id) {
        boolean ofRun = ledger.plans().of(run.id()).stream()
                .anyMatch(plan -> plan.state() != Plan.State.PLANNING && plan.id() == PartitionIds.planOf(id));
        return ledger.search()
                .find(id)
                .filter(item -> ofRun)
                .map(mask::item)
                .orElseThrow(() -> Refusal.notFound("Run %d has no partition %d".formatted(run.id(), id)));
    }

    public List<PartitionSearch.Attempt> attempts(PartitionSearch.Item partition) {
        return ledger.search().attempts(partition.id()).stream()
                .map(mask::attempt)
                .toList();
    }

    public Map<String, String> context(PartitionSearch.Item partition) {
        return mask.texts(ledger.values().contextOf(partition.id()));
    }

    public List<LogTable.Line> log(PartitionSearch.Item partition, long after, int limit) {
        return ledger.logs().read(partition.id(), after, limit).stream()
                .map(mask::line)
                .toList();
    }
}
