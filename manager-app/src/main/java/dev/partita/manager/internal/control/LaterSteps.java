package dev.partita.manager.internal.control;

import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.run.RunOwnership;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.merge.MergeTasklet;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.flow.Journal;
import dev.partita.internal.springbatch.repository.BatchRepository;
import dev.partita.manager.internal.day.Turns;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.plan.PlanResults;
import dev.partita.manager.internal.reject.RejectRecords;
import dev.partita.manager.internal.run.JobCatalog;
import dev.partita.manager.internal.run.JournalTable;
import dev.partita.manager.internal.run.JournalTable.Visit;
import dev.partita.manager.internal.run.StepTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.scope.context.JobSynchronizationManager;
import org.springframework.batch.core.step.ListableStepLocator;
import org.springframework.batch.core.step.Step;

/**
 * Decides what becomes of each step that came after corrected ones: it runs again, or it is stale.
 * That includes the steps of child and parent runs. Everything is stored in the transaction that restarts the corrected run.
 */
public record LaterSteps(
        RunTable runs,
        RunOwnership ownership,
        Turns turns,
        StepTable steps,
        JournalTable journal,
        PlanTable plans,
        Corrections corrections,
        RejectRecords rejects,
        PlanResults results,
        BatchRepository batch,
        JobCatalog catalog) {

    enum Fate {
        RUNS_AGAIN,
        /** It has not finished, so it goes on, and keeps what it has committed. */
        STALE_AND_RESUMED,
        STALE
    }

    record Later(Run run, String step, Fate fate) {

        String nameIn(Run shownBy) {
            return shownBy.id() == run.id() ? step : run.job() + "/" + step;
        }
    }

    /**
     * @param orderUndo has all partitions of a plan undone, or returns false if some cannot be
     * @param found collects the later steps
     */
    record Correction(Run run, boolean correctsParameters, Predicate<Plan> orderUndo, List<Later> found) {

        List<String> names(Fate... fates) {
            return found.stream()
                    .filter(later -> List.of(fates).contains(later.fate()))
                    .map(later -> later.nameIn(run))
                    .distinct()
                    .toList();
        }
    }

    /** @param reopened whether its JobStep is to run again */
    private record Parent(Run run, boolean reopened) {}

    /**
     * Reopens these steps, and the later ones that can run again. Refuses unless all others are accepted as stale.
     *
     * @return the topmost parent that had completed, and is now STOPPED. Its restart also restarts those below it
     */
    Optional<Run> reopenFrom(Correction correction, List<String> changed, List<String> acceptedStale) {
        try (RunFlow flow = new RunFlow(correction.run(), correction)) {
            List<Visit> origins = changed.stream().map(flow::lastTo).toList();
            for (Visit origin : origins) {
                if (origin.isOver() && !flow.canReach(origin)) {
                    throw Refusal.conflict(
                            "Step '%s' cannot run again, because the run's journal does not say inside which step it ran"
                                    .formatted(origin.name()));
                }
            }
            flow.reopenFrom(origins, true);
        }
        List<Parent> parents = reopenParents(correction);
        List<String> stale = correction.names(Fate.STALE, Fate.STALE_AND_RESUMED);
        if (!acceptedStale.containsAll(stale)) {
            throw Refusal.untilAccepted(stale);
        }
        for (Later later : correction.found()) {
            if (later.fate() != Fate.RUNS_AGAIN) {
                Stream.concat(parents.stream().map(Parent::run), Stream.of(correction.run(), later.run()))
                        .forEach(run -> steps.addStale(run.id(), List.of(later.nameIn(run))));
            }
        }
        return parents.stream()
                .filter(parent -> parent.reopened() && parent.run().status() == BatchStatus.COMPLETED)
                .map(Parent::run)
                .reduce((lower, higher) -> higher);
    }

    private List<Parent> reopenParents(Correction correction) {
        List<Parent> parents = new ArrayList<>();
        boolean mayRun = true;
        Run child = correction.run();
        for (Run parent = parentOf(child); parent != null; parent = parentOf(child)) {
            try (RunFlow flow = new RunFlow(parent, correction)) {
                Optional<Long> launched = Optional.of(child.id());
                Visit jobStep = flow.visits.stream()
                        .filter(visit -> visit.childRun().equals(launched))
                        .reduce((first, last) -> last)
                        .orElse(null);
                if (jobStep == null
                        || (parent.endedAt() == null && !jobStep.isOver() && child.status() != BatchStatus.COMPLETED)) {
                    return parents;
                }
                turns.lockLaunchesOf(parent.job());
                // A JobStep finds only the child of its last visit.
                mayRun &= flow.lockIfRestartable()
                        && flow.canReach(jobStep)
                        && jobStep.equals(flow.lastTo(jobStep.name()));
                if (mayRun) {
                    ownership.markUnfinished(parent.id());
                }
                flow.reopenFrom(List.of(jobStep), mayRun);
            }
            parents.add(new Parent(parent, mayRun));
            child = parent;
        }
        return parents;
    }

    private @Nullable Run parentOf(Run child) {
        return runs.parentOf(child.id()).flatMap(this::unpurged).orElse(null);
    }

    private Optional<Run> unpurged(long run) {
        return runs.find(run).filter(stored -> !stored.beingPurged());
    }

    /** One run's journal beside its job. While it is open, the job's scoped steps can be asked what they allow. */
    private final class RunFlow implements AutoCloseable {

        private final Run run;
        private final Correction correction;
        private final @Nullable Job job;
        private final List<Visit> visits;

        RunFlow(Run run, Correction correction) {
            this.run = run;
            this.correction = correction;
            this.job = catalog.find(run.job()).orElse(null);
            this.visits = journal.of(run.id()).stream()
                    .filter(Visit.class::isInstance)
                    .map(Visit.class::cast)
                    .toList();

            JobExecution last = batch.jobExecution(run.jobExecutionId());
            // Spring Batch finds a scope by its execution's id, so this one gets an id that no running work has.
            JobExecution scope = new JobExecution(
                    ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, -1),
                    last.getJobInstance(),
                    last.getJobParameters());
            scope.setExecutionContext(last.getExecutionContext());
            JobSynchronizationManager.register(scope);
        }

        @Override
        public void close() {
            JobSynchronizationManager.release();
        }

        boolean lockIfRestartable() {
            if (run.status() == BatchStatus.ABANDONED) {
                return false;
            }
            if (!ownership.lockEnded(run.id(), run.jobExecutionId())) {
                throw Refusal.conflict(
                        "Run %d of job '%s' is going, and may use the old result of run %d. Stop it, or wait until it has ended"
                                .formatted(run.id(), run.job(), correction.run().id()));
            }
            return job != null && job.isRestartable();
        }

        boolean canReach(Visit visit) {
            return !Journal.hasUnknownEnclosingStep(visit.key())
                    || (job instanceof ListableStepLocator locator
                            && locator.getStepNames().contains(visit.name()));
        }

        void reopenFrom(List<Visit> origins, boolean mayRun) {
            for (Visit origin : origins) {
                if (mayRun && origin.isOver()) {
                    steps.reopen(run.id(), origin.key(), false);
                    steps.correctFrom(run.id(), origin.key());
                }
            }
            settle(origins.stream().flatMap(this::after).distinct().toList(), origins, mayRun);
        }

        /** Leaves out the steps in other branches of a split. One that was visited again may also stand after the split. */
        private Stream<Visit> after(Visit origin) {
            List<String> beside = job == null ? List.of() : JobStructure.stepsBeside(origin.name(), job);
            return visits.stream()
                    .filter(visit -> visit.cameAfter(origin))
                    .filter(visit ->
                            !beside.contains(visit.name()) || to(visit.name()).count() > 1);
        }

        Visit lastTo(String step) {
            return to(step).reduce((first, last) -> last).orElseThrow();
        }

        private Stream<Visit> to(String step) {
            return visits.stream().filter(visit -> visit.name().equals(step));
        }

        private void settle(List<Visit> later, List<Visit> origins, boolean mayRun) {
            Map<String, List<Visit>> byStep = later.stream().collect(Collectors.groupingBy(Visit::name));
            List<Visit> wholes = new ArrayList<>();
            for (Visit visit : later) {
                Step step = job == null
                        ? null
                        : JobStructure.stepsNamed(visit.name(), job).stream()
                                .findFirst()
                                .orElse(null);
                boolean onlyEncloses = step instanceof FlowStep
                        || (!(step instanceof PartitionStep) && visits.stream().anyMatch(visit::encloses));
                if (onlyEncloses || wholes.stream().anyMatch(whole -> whole.encloses(visit))) {
                    continue;
                }
                if (step instanceof PartitionStep) {
                    wholes.add(visit);
                }
                // A loop may take another number of passes, and a step knows only the plan or child of its last.
                boolean canStart = mayRun
                        && canReach(visit)
                        && byStep.getOrDefault(visit.name(), List.of()).size() == 1;
                Step startable = canStart ? step : null;
                Run child = visit.childRun().flatMap(LaterSteps.this::unpurged).orElse(null);
                if (child != null) {
                    settleChild(visit, startable, child);
                } else if (startable != null && mergesCorrectedFiles(startable, origins)) {
                    startAnew(visit, visit.leftResults());
                } else {
                    settleStep(visit, startable, mayRun && (!visit.isOver() || origins.contains(visit)));
                }
            }
        }

        private boolean mergesCorrectedFiles(Step step, List<Visit> origins) {
            return MergeTasklet.sourceOf(step)
                    .filter(source -> origins.stream().map(Visit::name).anyMatch(source::equals)
                            || correction.found().contains(new Later(run, source, Fate.RUNS_AGAIN)))
                    .isPresent();
        }

        /** @param step null if it cannot start anew, whatever it allows */
        private void settleStep(Visit visit, @Nullable Step step, boolean resumes) {
            Plan plan = plans.of(run.id()).stream()
                    .filter(one -> one.step().equals(visit.name()) && one.state() == Plan.State.CLOSED)
                    .findFirst()
                    .orElse(null);
            List<Visit> localPartitions =
                    visits.stream().filter(visit::encloses).toList();
            boolean leftResults = visit.leftResults()
                    || visit.childRun().isPresent()
                    || localPartitions.stream().anyMatch(Visit::leftResults)
                    || (plan != null && hasCommitted(plan));
            // Only the corrected run can undo its later steps before the corrected one runs.
            if (step != null
                    && plan != null
                    && run.id() == correction.run().id()
                    && correction.orderUndo().test(plan)) {
                corrections.outdate(plan.id());
                startAnew(visit, false);
            } else if (step != null
                    // Local partitions that have not finished would go on from their checkpoints.
                    && (!leftResults
                            || (step.isAllowStartIfComplete()
                                    && localPartitions.stream().allMatch(Visit::isOver)))) {
                if (plan != null) {
                    corrections.replace(plan.id());
                }
                startAnew(visit, leftResults);
            } else if (leftResults) {
                correction.found().add(new Later(run, visit.name(), resumes ? Fate.STALE_AND_RESUMED : Fate.STALE));
            }
        }

        /** A reopened JobStep goes on with the child that it has, and restarts that if it is STOPPED. */
        private void settleChild(Visit visit, @Nullable Step step, Run child) {
            List<Later> found = correction.found();
            int before = found.size();
            try (RunFlow flow = new RunFlow(child, correction)) {
                // A child has its own copy of the parameters.
                boolean mayRun = flow.lockIfRestartable()
                        && step != null
                        && !(correction.correctsParameters() && child.status() == BatchStatus.COMPLETED);
                flow.settle(flow.visits, List.of(), mayRun);
                boolean runsAgain =
                        found.subList(before, found.size()).stream().anyMatch(later -> later.fate() != Fate.STALE);
                if (runsAgain) {
                    ownership.markUnfinished(child.id());
                    steps.correctFrom(child.id(), flow.visits.get(0).key());
                }
                // An outdated child cannot be restarted before its JobStep comes to it. A step that allows a start if
                // complete would launch a second child, by the rules of a restart.
                boolean outdated = runsAgain || (mayRun && child.isHalted());
                if (outdated || (step != null && step.isAllowStartIfComplete())) {
                    steps.reopen(run.id(), visit.key(), outdated);
                }
            }
        }

        private void startAnew(Visit visit, boolean outdated) {
            rejects.clear(run.id(), visit.key());
            steps.reopen(run.id(), visit.key(), outdated);
            correction.found().add(new Later(run, visit.name(), Fate.RUNS_AGAIN));
        }

        private boolean hasCommitted(Plan plan) {
            return plans.tally(plan.id()).of(PartitionState.COMPLETED) > 0
                    || corrections.hasUnfinishedUndo(plan.id())
                    || results.subtotals(plan.id()).stream()
                            .anyMatch(subtotal -> subtotal.counts().commits() > 0);
        }
    }
}
