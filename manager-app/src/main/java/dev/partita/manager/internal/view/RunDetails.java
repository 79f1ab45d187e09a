package dev.partita.manager.internal.view;

import dev.partita.PartitionSelection;
import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.ledger.query.StoredValues;
import dev.partita.internal.ledger.run.WarningTable;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.internal.secret.Mask;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads what a run has stored, as operators may see it: with its secrets masked. */
public record RunDetails(
        RunViews views,
        PlanTable plans,
        PartitionSearch search,
        PlanMap map,
        PlanTimeline timeline,
        StoredValues values,
        WarningTable warnings,
        LogTable logs,
        Secrets secrets) {

    private static final int LARGEST_PAGE = 1_000;

    /** A partitioned step, and how far it has come. */
    public record Step(Plan plan, RunView.Partitions partitions) {}

    public OfRun of(long id) {
        return of(views.run(id));
    }

    public OfRun of(Run run) {
        return new OfRun(run, secrets.ofRun(run.id()));
    }

    /** The details of one run. Its mask is made once for all of them. */
    public final class OfRun {

        private final Run run;
        private final Mask mask;

        private OfRun(Run run, Mask mask) {
            this.run = run;
            this.mask = mask;
        }

        public List<String> namesOfTextParameters() {
            return values.namesOfTextParameters(run);
        }

        public List<String> namesOfNonIdentifyingParameters() {
            return values.namesOfNonIdentifyingParameters(run);
        }

        public Map<String, String> parameters() {
            return mask.texts(values.parametersOf(run));
        }

        /** Leaves out the plans whose partitions are still being stored. */
        public List<Plan> plans() {
            return plans.of(run.id()).stream()
                    .filter(plan -> plan.state() != Plan.State.PLANNING)
                    .toList();
        }

        public List<Step> steps() {
            return plans().stream()
                    .map(plan -> new Step(plan, RunView.Partitions.of(plans.tally(plan.id()))))
                    .toList();
        }

        /**
         * Finds partitions by what is shown of them, so that no search can tell anything of a secret in a name or a label.
         *
         * @param after the id of the last partition of the page before, or 0
         */
        public List<PartitionSearch.Item> partitions(long plan, PartitionSelection selection, long after, int limit) {
            Refusal.requireValid(selection);
            String name = selection.toQuery().get("name");
            PartitionSearch.Label label = PartitionSearch.Label.in(selection);
            if (label != null && !mask.value(label.key(), label.value()).equals(label.value())) {
                return List.of();
            }
            List<PartitionSearch.Item> found = new ArrayList<>();
            long last = after;
            for (int size = limit; ; size = LARGEST_PAGE) {
                List<PartitionSearch.Item> page = search.find(plan, selection, last, size);
                page.stream()
                        .map(this::masked)
                        .filter(item ->
                                (name == null || name.equals(item.name())) && (label == null || label.isOf(item)))
                        .limit(limit - found.size())
                        .forEach(found::add);
                if (found.size() == limit || page.size() < size) {
                    return found;
                }
                last = page.get(size - 1).id();
            }
        }

        public List<String> labelKeys(long plan) {
            return map.labelKeys(plan).stream().map(mask::text).toList();
        }

        public PlanMap.Grid grid(long plan, int maxCells) {
            return map.grid(plan, maxCells, mask);
        }

        public PlanTimeline.Sample timeline(long plan) {
            return timeline.sample(plan, mask);
        }

        public List<WarningTable.Warning> warnings() {
            return warnings.of(run.id()).stream()
                    .map(warning -> new WarningTable.Warning(warning.step(), mask.text(warning.text())))
                    .toList();
        }

        public String masked(String text) {
            return mask.text(text);
        }

        public PartitionSearch.Item partition(long id) {
            return search.find(id)
                    .filter(item -> plans().stream().anyMatch(plan -> plan.id() == PartitionIds.planOf(id)))
                    .map(this::masked)
                    .orElseThrow(() -> Refusal.notFound("Run %d has no partition %d".formatted(run.id(), id)));
        }

        public List<PartitionSearch.Attempt> attempts(PartitionSearch.Item partition) {
            return search.attempts(partition.id(), mask);
        }

        public Map<String, String> context(PartitionSearch.Item partition) {
            return mask.texts(values.contextOf(partition.id()));
        }

        public List<LogTable.Line> log(PartitionSearch.Item partition, long after, int limit) {
            return logs.read(partition.id(), after, limit).stream()
                    .map(line -> new LogTable.Line(
                            line.sequence(),
                            line.attempt(),
                            line.at(),
                            line.level(),
                            line.logger(),
                            mask.text(line.message())))
                    .toList();
        }

        private PartitionSearch.Item masked(PartitionSearch.Item item) {
            return new PartitionSearch.Item(
                    item.id(),
                    mask.text(item.name()),
                    item.status(),
                    item.worker(),
                    item.attempts(),
                    mask.texts(item.labels()),
                    mask.text(item.error()),
                    item.readCount(),
                    item.writeCount(),
                    item.startedAt(),
                    item.endedAt(),
                    item.millis(),
                    item.splitFrom(),
                    item.splitInto());
        }
    }
}
