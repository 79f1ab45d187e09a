package dev.partita.manager.internal.control;

import dev.partita.PartitionSelection;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.mapreduce.MapReduceFactory;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.step.RepositoryTransactions;
import dev.partita.manager.internal.control.LaterSteps.Fate;
import dev.partita.manager.internal.day.DayTable;
import dev.partita.manager.internal.launch.Launcher;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.StepTable;
import dev.partita.manager.internal.view.RunViews;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.parameters.JobParameters;

/** What an operator can do to some of a run's partitions. A rerun or a redo is one transaction. */
public record PartitionControl(
        PlanTable plans,
        PartitionTable partitions,
        Corrections corrections,
        DayTable days,
        PartitionSearch search,
        StepTable steps,
        OpenCheckpointTable checkpoints,
        RepositoryTransactions transactions,
        RunViews views,
        Launcher launcher,
        LaterSteps laterSteps,
        MapReduceFactory mapReduce,
        Secrets secrets) {

    private static final int PAGE = 1_000;

    /**
     * @param runAgain the later steps that run from their start
     * @param staleSteps the later steps that keep what they made of the old result
     * @param notRunAgain those of the stale steps that do not even go on from a checkpoint
     */
    public record Affected(int partitions, List<String> runAgain, List<String> staleSteps, List<String> notRunAgain) {

        static Affected only(int partitions) {
            return new Affected(partitions, List.of(), List.of(), List.of());
        }
    }

    public enum Action {
        STOP,
        RERUN,
        REDO
    }

    /**
     * Stops partitions; or lets failed and stopped ones go on from their checkpoints; or has ended ones undone, and run from
     * their start.
     *
     * @param parameters corrections, which only a redo takes
     */
    public Affected apply(
            Action action, long id, PartitionSelection selection, JobParameters parameters, @Nullable String reason) {
        Refusal.requireValid(selection);
        String words = "%s %s of run %d".formatted(action.name().toLowerCase(Locale.ROOT), selection, id)
                + accepting(selection.acceptedStale());
        return Change.make(secrets, words, change -> {
            change.ofRun(id).with(parameters).because(reason);
            if (action == Action.REDO) {
                Change.requireReason(reason);
            }
            Run run = views.run(id);
            return action == Action.STOP ? stop(run, selection) : correct(action, run, selection, parameters);
        });
    }

    /** Returns why the plan's partitions cannot run again now, if they cannot. */
    public Optional<String> obstacleToRerun(Run run, Plan plan) {
        if (run.endedAt() == null) {
            // A plan that halts cannot close while a checkpoint is missing, and a redo is one way out of that.
            return plan.state() == Plan.State.OPEN
                            || (plan.state() == Plan.State.HALTING
                                    && !checkpoints.missingOf(run.id()).isEmpty())
                    ? Optional.empty()
                    : Optional.of("step '%s' has ended, and the run has not".formatted(plan.step()));
        }
        BatchStatus step = statusOfStep(plan);
        // The flow has gone on from an abandoned step as from a failure. A new plan would run everything again.
        boolean over = run.status() == BatchStatus.ABANDONED
                || step == BatchStatus.ABANDONED
                || (step == BatchStatus.COMPLETED && plan.policy().replanOnRestart());
        return over || plan.state() != Plan.State.CLOSED
                ? Optional.of("the job does not come back to the partitions of step '%s'".formatted(plan.step()))
                : Optional.empty();
    }

    public BatchStatus statusOfStep(Plan plan) {
        List<StepTable.Entry> history = steps.history(plan.run(), plan.step());
        // A purge deletes the step executions before the plan.
        return history.isEmpty()
                ? BatchStatus.ABANDONED
                : history.get(history.size() - 1).status();
    }

    private Affected stop(Run run, PartitionSelection selection) {
        int stopped = plansIn(run, selection).stream()
                .filter(plan -> plan.state() == Plan.State.OPEN)
                .mapToInt(plan -> forEachPage(Action.STOP, plan, selection, ids -> partitions.stop(plan.id(), ids)))
                .sum();
        if (stopped == 0) {
            throw Refusal.conflict("No waiting or running partition of run %d matches".formatted(run.id()));
        }
        return Affected.only(stopped);
    }

    /** Returns partitions to their plans. A run that has ended is restarted for them, in the same transaction. */
    private Affected correct(Action action, Run run, PartitionSelection selection, JobParameters parameters) {
        if (run.endedAt() == null) {
            if (!parameters.isEmpty()) {
                throw Refusal.conflict(
                        "Run %d is going. Stop it before you correct its parameters".formatted(run.id()));
            }
            return Affected.only(transactions.inNew(() -> requireSome(
                    action,
                    run,
                    plansIn(run, selection).stream()
                            .mapToInt(plan -> returnFrom(action, run, plan, selection))
                            .sum())));
        }
        return restart(run, parameters, selection.acceptedStale(), changed -> {
            int returned = 0;
            for (Plan plan : plansIn(run, selection)) {
                int ofPlan = returnFrom(action, run, plan, selection);
                if (ofPlan > 0) {
                    returned += ofPlan;
                    corrections.restartOnlyReturned(plan.id());
                    if (selection.toQuery().containsKey("alone")) {
                        corrections.holdBackWaiting(plan.id());
                    }
                    if (action == Action.REDO || statusOfStep(plan) == BatchStatus.COMPLETED) {
                        changed.add(plan.step());
                    }
                }
            }
            if (action == Action.REDO && isAllWorkOf(run, selection)) {
                days.clearStale(run.id());
            }
            return requireSome(action, run, returned);
        });
    }

    /** The steps after the first partitioned one run again with it, or else show as stale themselves. */
    private boolean isAllWorkOf(Run run, PartitionSelection selection) {
        return Set.of("step", "alone").containsAll(selection.toQuery().keySet())
                && plans.of(run.id()).stream().min(Comparator.comparingLong(Plan::id)).stream()
                        .anyMatch(first -> selection
                                .toQuery()
                                .getOrDefault("step", first.step())
                                .equals(first.step()));
    }

    /** @param order returns partitions to their plans, and tells how many. It adds the steps whose results change to the list. */
    Affected restart(Run run, JobParameters parameters, List<String> acceptedStale, ToIntFunction<List<String>> order) {
        AtomicInteger returned = new AtomicInteger();
        var later = new LaterSteps.Correction(run, !parameters.isEmpty(), this::undoAll, new ArrayList<>());
        launcher.restartCorrected(run, parameters, () -> {
            List<String> changed = new ArrayList<>();
            returned.set(order.applyAsInt(changed));
            return changed.isEmpty() ? Optional.empty() : laterSteps.reopenFrom(later, changed, acceptedStale);
        });

        return new Affected(
                returned.get(),
                later.names(Fate.RUNS_AGAIN),
                later.names(Fate.STALE, Fate.STALE_AND_RESUMED),
                later.names(Fate.STALE));
    }

    static String accepting(List<String> stale) {
        return stale.isEmpty() ? "" : ", accepting as stale " + String.join(", ", stale);
    }

    private static int requireSome(Action action, Run run, int returned) {
        if (returned > 0) {
            return returned;
        }
        String none = action == Action.REDO
                ? "No partition of run %d matches that has begun%s"
                : "No failed or stopped partition of run %d matches%s";
        throw Refusal.conflict(none.formatted(
                run.id(),
                run.endedAt() == null
                        ? ", in a step that is running. For an earlier step, wait until the run has ended"
                        : ""));
    }

    /** A redo that left some of its selection out would complete the run with old and new work mixed. */
    private int returnFrom(Action action, Run run, Plan plan, PartitionSelection selection) {
        Optional<String> ofStep = obstacleToRerun(run, plan)
                .or(() -> corrections.lock(plan)
                        ? Optional.empty()
                        : Optional.of("step '%s' has just ended".formatted(plan.step())));
        if (action == Action.RERUN) {
            return ofStep.isPresent() ? 0 : forEachPage(action, plan, selection, ids -> corrections.rerun(plan, ids));
        }
        return forEachPage(action, plan, selection, ids -> {
            List<Long> undoable = withoutSplits(plan, ids);
            Optional<String> obstacle = plan.hasUndo()
                    ? ofStep.or(() -> corrections
                            .oneThatCannotBeRedone(plan, undoable)
                            .map(name ->
                                    "partition '%s' of step '%s' has not ended, or began before that step had an undo"
                                            .formatted(name, plan.step())))
                    : Optional.of("step '%s' must declare an undo for that, and must not replan on a restart"
                            .formatted(plan.step()));
            if (obstacle.isPresent()) {
                throw Refusal.conflict("Nothing of run %d is redone, because %s. Choose a step, or fewer partitions."
                        .formatted(run.id(), obstacle.get()));
            }
            // Those that need no further undo, and have failed or stopped, only go on.
            return corrections.redo(plan, undoable) + corrections.rerun(plan, ids);
        });
    }

    /** Has all partitions of the plan undone, or else changes nothing and returns false. */
    private boolean undoAll(Plan plan) {
        PartitionSelection all = PartitionSelection.all();
        ToIntFunction<List<Long>> obstacles = ids -> corrections
                        .oneThatCannotBeRedone(plan, withoutSplits(plan, ids))
                        .isPresent()
                ? 1
                : 0;
        if (!plan.hasUndo() || forEachPage(Action.REDO, plan, all, obstacles) > 0) {
            return false;
        }
        forEachPage(Action.REDO, plan, all, ids -> corrections.redo(plan, withoutSplits(plan, ids)));
        return true;
    }

    private List<Long> withoutSplits(Plan plan, List<Long> ids) {
        return !isMapReduce(plan)
                ? ids
                : corrections.plannedContexts(ids).entrySet().stream()
                        .filter(subtask -> !MapReduceFactory.splits(subtask.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    private boolean isMapReduce(Plan plan) {
        return mapReduce.workerSteps().contains(plan.workerStep());
    }

    private List<Plan> plansIn(Run run, PartitionSelection selection) {
        String step = selection.toQuery().get("step");
        String id = selection.toQuery().get("id");
        return plans.of(run.id()).stream()
                .filter(plan -> step == null || plan.step().equals(step))
                .filter(plan -> id == null || PartitionIds.planOf(Long.parseLong(id)) == plan.id())
                .toList();
    }

    /** A partition that is named stands for all that it has been split into. So does any partition of a redo. */
    private int forEachPage(Action action, Plan plan, PartitionSelection selection, ToIntFunction<List<Long>> work) {
        boolean named = selection.toQuery().containsKey("name");
        String id = selection.toQuery().get("id");
        long after = 0;
        int affected = 0;
        while (true) {
            List<PartitionSearch.Item> page = id == null
                    ? search.find(plan.id(), selection, after, PAGE)
                    : search.find(Long.parseLong(id)).stream().toList();
            List<Long> ids = new ArrayList<>();
            for (PartitionSearch.Item item : page) {
                boolean withParts = !item.splitInto().isEmpty() && (action == Action.REDO || named);
                ids.addAll(withParts ? corrections.withParts(item.id()) : List.of(item.id()));
                if (named && isMapReduce(plan)) {
                    ids.addAll(corrections.subtasksBelow(plan.id(), item.name()));
                }
            }
            for (int from = 0; from < ids.size(); from += PAGE) {
                affected += work.applyAsInt(ids.subList(from, Math.min(ids.size(), from + PAGE)));
            }
            if (page.size() < PAGE) {
                return affected;
            }
            after = page.get(PAGE - 1).id();
        }
    }
}
