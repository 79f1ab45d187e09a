package dev.partita.manager.internal.view;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.ledger.sql.LedgerConnections;
import dev.partita.internal.model.ExactJson;
import dev.partita.internal.model.LedgerException;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Run;
import dev.partita.internal.model.Tally;
import dev.partita.internal.secret.Mask;
import dev.partita.manager.internal.launch.Refusal;
import dev.partita.manager.internal.launch.Secrets;
import dev.partita.manager.internal.run.OwnedRuns;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.core.type.TypeReference;

/** Describes runs. The cost does not depend on the size of their plans. */
public record RunViews(
        RunTable table,
        PlanTable plans,
        PartitionTable partitions,
        TraceTable traces,
        OpenCheckpointTable checkpoints,
        NodeTable nodes,
        LedgerConnections connections,
        OwnedRuns owned,
        Secrets secrets) {

    public Run run(long id) {
        return table.find(id).orElseThrow(() -> Refusal.noRun(id));
    }

    /** Describes runs with ids below {@code before}, newest first. Null stands for every job, or every status. */
    public List<RunView> page(@Nullable Set<String> jobs, @Nullable BatchStatus status, long before, int limit) {
        return of(table.page(jobs, status, before, limit));
    }

    public Optional<Long> parentOf(long id) {
        return table.parentOf(id);
    }

    public List<OpenCheckpointTable.Missing> missingCheckpointsOf(Run run) {
        return run.endedAt() == null ? checkpoints.missingOf(run.id()) : List.of();
    }

    public RunView of(Run run) {
        return of(List.of(run)).get(0);
    }

    /** Describes a run that has just been started. If the ledger does not answer, the caller must still learn of it. */
    public RunView ofStarted(long id, String job) {
        try {
            return of(run(id));
        } catch (LedgerException e) {
            return new RunView(
                    id,
                    job,
                    BatchStatus.STARTED,
                    RunView.Partitions.of(Tally.EMPTY),
                    Map.of(),
                    null,
                    troubleInDatabase().orElse(null),
                    false,
                    null,
                    Instant.now(),
                    null,
                    null,
                    null,
                    null,
                    null,
                    List.of(),
                    0,
                    List.of(),
                    null,
                    null,
                    false,
                    List.of());
        }
    }

    public List<RunView> of(List<Run> runs) {
        List<Long> ids = runs.stream().map(Run::id).toList();
        Map<Long, List<PlanTable.Progress>> progress = plans.progressOf(ids).stream()
                .collect(Collectors.groupingBy(step -> step.plan().run()));
        Map<Long, String> traceIds = traces.traceIdsOf(ids);
        List<Long> active =
                runs.stream().filter(run -> run.endedAt() == null).map(Run::id).toList();
        Map<Long, String> checkpointWaits = active.isEmpty() ? Map.of() : checkpoints.waitsOf(active);
        Map<Long, List<Run>> children = table.childrenOf(ids);
        List<Run> allChildren =
                children.values().stream().flatMap(List::stream).distinct().toList();
        Map<Long, RunView> childViews = allChildren.isEmpty()
                ? Map.of()
                : of(allChildren).stream().collect(Collectors.toMap(RunView::id, view -> view));
        LongFunction<Mask> masks = secrets.ofRuns(ids);
        Supplier<List<Run>> going = SingletonSupplier.of(table::active);
        List<NodeTable.NodeTrouble> troubles = active.isEmpty() ? List.of() : nodes.troubles();
        return runs.stream()
                .map(run -> view(
                        run,
                        progress.getOrDefault(run.id(), List.of()),
                        traceIds.get(run.id()),
                        troubles,
                        Optional.ofNullable(checkpointWaits.get(run.id()))
                                .or(() -> waitForTurn(run, going))
                                .orElse(null),
                        children.getOrDefault(run.id(), List.of()).stream()
                                .map(child -> requireNonNull(childViews.get(child.id())))
                                .toList(),
                        masks.apply(run.id())))
                .toList();
    }

    private RunView view(
            Run run,
            List<PlanTable.Progress> steps,
            @Nullable String traceId,
            List<NodeTable.NodeTrouble> troubles,
            @Nullable String firstWait,
            List<RunView> children,
            Mask mask) {
        Tally total = Tally.EMPTY;
        String waitingFor = firstWait;
        for (PlanTable.Progress step : steps) {
            Tally tally = step.plan().state() == Plan.State.PLANNING ? Tally.EMPTY : step.tally();
            total = total.plus(tally);
            if (waitingFor == null && run.endedAt() == null) {
                waitingFor = waitOf(run, step.plan(), tally);
            }
        }
        if (run.endedAt() == null && waitingFor == null) {
            waitingFor = children.stream()
                    .map(RunView::waitingFor)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .or(() -> owned.interruptionOf(run.id()).map(RunViews::waitForDatabase))
                    .orElse(null);
        }
        if (run.endedAt() == null && !run.ownerUp()) {
            waitingFor = "a manager that has the job '%s'".formatted(run.job());
        }
        if (run.endedAt() == null) {
            String duty = mask.text(failingDutyFor(steps, troubles));
            if (duty != null) {
                waitingFor = waitingFor == null || waitingFor.contains(duty) ? duty : waitingFor + ", and " + duty;
            }
            waitingFor = troubleInDatabase().orElse(waitingFor);
        }
        Map<String, Object> result = run.result() == null
                ? Map.of()
                : ExactJson.MAPPER.readValue(run.result(), new TypeReference<Map<String, Object>>() {});
        return new RunView(
                run.id(),
                run.job(),
                run.status(),
                children.stream()
                        .map(RunView::partitions)
                        .reduce(RunView.Partitions.of(total), RunView.Partitions::plus),
                mask.result(result),
                mask.text(run.error()),
                mask.text(waitingFor),
                run.paused(),
                run.maxConcurrency(),
                run.startedAt(),
                run.endedAt(),
                traceId,
                mask.text(run.abandonedFor()),
                run.replaces(),
                run.replacedBy(),
                children.stream()
                        .map(child -> new RunView.Child(child.id(), child.job(), child.status(), child.partitions()))
                        .toList(),
                run.idleMillis(),
                steps.stream()
                        .flatMap(step -> step.versions().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                run.pinnedVersion(),
                run.deadline(),
                run.late(),
                run.staleSteps());
    }

    private @Nullable String waitOf(Run run, Plan plan, Tally tally) {
        long running = tally.of(PartitionState.RUNNING);
        if (plan.state() == Plan.State.CLOSED) {
            return null;
        }
        if (plan.state() == Plan.State.PLANNING) {
            return "the partitioner of step '%s'".formatted(plan.step());
        }
        if (plan.state() == Plan.State.HALTING || run.status() == BatchStatus.STOPPING) {
            return running == 0 ? null : "%d partitions to reach a checkpoint".formatted(running);
        }
        if (run.paused()) {
            return "an operator to resume it";
        }
        if (running > 0 || tally.notStarted() == 0) {
            return null;
        }
        String pool = plan.policy().placement().pool();

        String worker = "a worker in pool '%s' that has the step '%s'".formatted(pool, plan.workerStep());
        if (nodes.all().stream()
                .noneMatch(node ->
                        node.slotsFor(plan, run.pinnedVersion() != null ? run.pinnedVersion() : node.version()) > 0)) {
            if (!plan.policy().placement().pinVersion()) {
                return worker;
            }
            return worker
                    + (run.pinnedVersion() == null
                            ? " and sets spring.application.version"
                            : " and the version '%s'".formatted(run.pinnedVersion()));
        }
        if (tally.notStarted() > tally.of(PartitionState.RETURNED)) {
            return "a free slot";
        }
        return partitions
                .interruptionOfReturned(plan.id())
                .map(RunViews::waitForDatabase)
                .orElse("the time for a retry");
    }

    /** Any manager may have to do something for a run, and so may any worker that has one of its open steps. */
    private static @Nullable String failingDutyFor(
            List<PlanTable.Progress> steps, List<NodeTable.NodeTrouble> troubles) {
        return troubles.stream()
                .filter(node -> node.trouble().holdsUpRuns())
                .filter(node -> node.manager()
                        || steps.stream()
                                .map(PlanTable.Progress::plan)
                                .anyMatch(plan -> plan.state() != Plan.State.CLOSED
                                        && node.steps().contains(plan.workerStep())))
                .map(node -> "the %s of node '%s', which keeps failing: %s"
                        .formatted(
                                node.trouble().duty(),
                                node.node(),
                                node.trouble().error()))
                .findFirst()
                .orElse(null);
    }

    private Optional<String> waitForTurn(Run run, Supplier<List<Run>> going) {
        return run.endedAt() != null
                ? Optional.empty()
                : owned.ahead(run.job(), run.token(), going)
                        .map(ahead -> "its turn, after run %d of the same job".formatted(ahead.id()));
    }

    private Optional<String> troubleInDatabase() {
        return connections.trouble().map(RunViews::waitForDatabase);
    }

    private static String waitForDatabase(String cause) {
        return "the database: " + cause;
    }
}
