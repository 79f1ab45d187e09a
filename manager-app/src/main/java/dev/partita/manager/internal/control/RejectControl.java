package dev.partita.manager.internal.control;

import dev.partita.PartitionSelection;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.manager.internal.control.PartitionControl.Affected;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.reject.RejectRecords;
import dev.partita.manager.internal.run.StepTable;
import dev.partita.manager.internal.view.RunViews;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.parameters.JobParameters;

/** Orders the rerun of a run's rejects, in one transaction. */
public record RejectControl(
        RejectRecords rejects,
        PartitionControl partitions,
        PlanTable plans,
        Corrections corrections,
        StepTable steps,
        RunViews views,
        Secrets secrets) {

    /**
     * Restarts a run that has ended, so that its completed partitions and steps process their rejects again, and nothing else.
     *
     * @param step null for all
     */
    public Affected rerun(long id, @Nullable String step, List<String> acceptedStale, @Nullable String reason) {
        Refusal.requireValid(
                PartitionSelection.all().where("step", step).acceptingStale(acceptedStale.toArray(String[]::new)));
        String words =
                "rerun the rejects of %srun %d".formatted(step == null ? "" : "step '%s' of ".formatted(step), id);
        return Change.make(secrets, words + PartitionControl.accepting(acceptedStale), change -> {
            change.ofRun(id).because(Change.requireReason(reason));
            Run run = views.run(id);
            if (run.endedAt() == null) {
                throw Refusal.inStatus(id, run.status(), "its rejects can run again only once it has ended");
            }
            return partitions.restart(
                    run, new JobParameters(), acceptedStale, changed -> returnRejects(run, step, changed));
        });
    }

    /** A rerun that left some out would seem to have tried them, so one obstacle refuses all. */
    private int returnRejects(Run run, @Nullable String step, List<String> changed) {
        List<RejectRecords.Source> sources = rejects.sourcesIn(run.id(), step);
        if (sources.isEmpty()) {
            throw Refusal.conflict(
                    "Run %d has no rejects left in a partition or step that has completed. If one has failed or stopped, restart it first"
                            .formatted(run.id()));
        }
        Map<Long, Optional<String>> ofPlans = new HashMap<>();
        for (RejectRecords.Source source : sources) {
            Optional<String> ofStep = source.partition() == 0
                    ? obstacleToRerun(run, source)
                    : ofPlans.computeIfAbsent(PartitionIds.planOf(source.partition()), plan -> openForRerun(run, plan));
            Optional.ofNullable(source.obstacle()).or(() -> ofStep).ifPresent(obstacle -> {
                throw Refusal.conflict(
                        "No reject of run %d runs again. Those of step '%s'%s cannot, because %s. Choose another step, %s, or process them in another run."
                                .formatted(
                                        run.id(),
                                        source.step(),
                                        source.name() == null ? "" : " in partition '%s'".formatted(source.name()),
                                        obstacle,
                                        source.partition() == 0 ? "redo an earlier one" : "redo the partition"));
            });
            rejects.orderRerun(run.id(), source);
        }
        sources.stream().map(RejectRecords.Source::step).distinct().forEach(changed::add);
        return (int) sources.stream().filter(source -> source.partition() != 0).count();
    }

    /** Has the restart run only the plan's returned partitions, or else returns why it cannot. */
    private Optional<String> openForRerun(Run run, long id) {
        Plan plan = plans.of(run.id()).stream()
                .filter(one -> one.id() == id)
                .findFirst()
                .orElse(null);
        if (plan == null || plan.policy().replanOnRestart()) {
            return Optional.of("the step has made another plan since, or would on a restart");
        }
        corrections.restartOnlyReturned(id);
        return partitions.obstacleToRerun(run, plan);
    }

    private Optional<String> obstacleToRerun(Run run, RejectRecords.Source ofManager) {
        List<StepTable.Entry> history = steps.history(run.id(), ofManager.step());
        return !history.isEmpty()
                        && ofManager
                                .visit()
                                .equals(history.get(history.size() - 1).visit())
                ? Optional.empty()
                : Optional.of("the job has come to that step again since");
    }
}
