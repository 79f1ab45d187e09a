package dev.partita.manager.internal.launch;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.ledger.run.StepTable;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;

/** What an operator can do to some of a run's partitions. A completed partition never runs again. */
public final class PartitionControl {

    private static final int PAGE = 1_000;

    /** One partition by its id, or all that match a filter. */
    public record Selection(@Nullable Long id, PartitionSearch.Filter filter) {}

    private final Ledger ledger;
    private final RunControl runs;

    PartitionControl(Ledger ledger, RunControl runs) {
        this.ledger = ledger;
        this.runs = runs;
    }

    /** Returns how many partitions have been stopped, or told to stop. */
    public int stop(long runId, Selection selection) {
        Run run = runs.run(runId);
        int stopped = 0;
        for (Plan plan : plans(run, Plan.State.OPEN)) {
            stopped += forEachPage(
                    plan, selection, false, ids -> ledger.partitions().stop(plan.id(), ids));
        }
        if (stopped == 0) {
            throw Refusal.conflict("No waiting or running partition of run %d matches".formatted(runId));
        }
        return stopped;
    }

    /** Returns how many partitions run again. A run that has ended is restarted, for these partitions only. */
    public int rerun(long runId, Selection selection) {
        Run run = runs.run(runId);
        boolean ended = run.endedAt() != null;
        if (ended) {
            runs.requireRestartable(run);
        }
        Plan.State state = ended ? Plan.State.CLOSED : Plan.State.OPEN;
        int returned = 0;
        for (Plan plan : plans(run, state)) {
            returned += forEachPage(
                    plan, selection, true, ids -> ledger.partitions().rerun(plan.id(), state, ids));
        }
        if (returned == 0) {
            throw Refusal.conflict(
                    "No failed or stopped partition in an unfinished step of run %d matches".formatted(runId));
        }
        if (ended) {
            runs.restart(runId);
        }
        return returned;
    }

    private List<Plan> plans(Run run, Plan.State state) {
        return ledger.plans().of(run.id()).stream()
                .filter(plan -> plan.state() == state && !isOver(plan))
                .toList();
    }

    /**
     * Tells whether the plan's step is finished. Its failed partitions cannot be rerun then: it has completed within
     * its failure budget, or was abandoned, and later steps may have used its result.
     */
    private boolean isOver(Plan plan) {
        List<StepTable.Entry> history = ledger.steps().history(plan.run(), plan.step());
        BatchStatus last = history.get(history.size() - 1).status();
        return last == BatchStatus.COMPLETED || last == BatchStatus.ABANDONED;
    }

    private int forEachPage(Plan plan, Selection selection, boolean failedOrStopped, ToIntFunction<List<Long>> action) {
        PartitionSearch.Position position = PartitionSearch.Position.START;
        int affected = 0;
        while (true) {
            List<PartitionSearch.Item> page = selection.id() == null
                    ? ledger.search().find(plan.id(), selection.filter(), position, PAGE)
                    : ledger
                            .search()
                            .find(selection.id())
                            .filter(item -> PartitionIds.planOf(item.id()) == plan.id())
                            .stream()
                            .toList();
            List<Long> ids = page.stream()
                    .filter(item -> failedOrStopped
                            == (item.status() == PartitionState.FAILED || item.status() == PartitionState.STOPPED))
                    .map(PartitionSearch.Item::id)
                    .toList();
            affected += ids.isEmpty() ? 0 : action.applyAsInt(ids);
            if (page.size() < PAGE) {
                return affected;
            }
            position = selection.filter().positionOf(page.get(PAGE - 1));
        }
    }
}
