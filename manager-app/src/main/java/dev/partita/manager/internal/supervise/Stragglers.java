package dev.partita.manager.internal.supervise;

import dev.partita.Partition;
import dev.partita.StragglerSplitter;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.model.ContextCodec;
import dev.partita.internal.model.Failure;
import dev.partita.internal.model.LedgerException;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Tally;
import dev.partita.internal.springbatch.step.StepMarks;
import dev.partita.internal.step.PartitionSerializer;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.RunHandedOverException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/**
 * Splits the stragglers of one plan, once nothing of it waits for a slot. It asks a partition to stop at its next
 * checkpoint, and cuts it there. If anything comes between, the partition simply goes on.
 */
final class Stragglers {

    /** How much a partition had left at some time. */
    private record Reading(long left, long at) {}

    private static final Logger log = LoggerFactory.getLogger(Stragglers.class);
    private static final Duration INTERVAL = Duration.ofMillis(200);
    private static final String PART_MARK = "~";

    private final OwnedRun run;
    private final Plan plan;
    private final StragglerSplitter splitter;
    private final PlanTable plans;
    private final Splits splits;
    private final ContextCodec contexts;
    private final PartitionSerializer serializer;
    private final Map<Long, Reading> firstReadings = new HashMap<>();
    private final Set<Long> unsplittable = new HashSet<>();

    private long lookedAt = System.nanoTime();
    private boolean splitRequested;

    Stragglers(
            OwnedRun run,
            Plan plan,
            StragglerSplitter splitter,
            PlanTable plans,
            Splits splits,
            ContextCodec contexts,
            PartitionSerializer serializer) {
        this.run = run;
        this.plan = plan;
        this.splitter = splitter;
        this.plans = plans;
        this.splits = splits;
        this.contexts = contexts;
        this.serializer = serializer;
    }

    /**
     * Call it before each dispatch, which would send a partition that has stopped on its way again.
     *
     * @param slots how many the plan may use
     * @return whether it has added partitions
     */
    boolean advance(Tally tally, int slots) {
        boolean requestedMayHaveStopped = splitRequested && tally.of(PartitionState.RETURNED) > 0;
        if (!requestedMayHaveStopped && (tally.notStarted() > 0 || System.nanoTime() - lookedAt < INTERVAL.toNanos())) {
            return false;
        }
        lookedAt = System.nanoTime();
        List<Splits.Candidate> candidates = splits.candidates(plan.id());
        firstReadings
                .keySet()
                .retainAll(candidates.stream().map(Splits.Candidate::id).collect(Collectors.toSet()));
        Map<Long, Double> secondsLeft = new HashMap<>();
        candidates.forEach(
                candidate -> secondsLeftOf(candidate).ifPresent(seconds -> secondsLeft.put(candidate.id(), seconds)));
        // A partition that has stopped for its split counts as if it still had its slot.
        int idle = (int) (slots - tally.unfinished());
        Map<Long, Integer> parts = SplitChoice.of(secondsLeft, idle);

        boolean added = false;
        splitRequested = false;
        for (Splits.Candidate candidate : candidates) {
            if (candidate.returned()) {
                // If it cannot be cut here, it must show its pace again before it is stopped once more.
                firstReadings.remove(candidate.id());
                added |= split(candidate, parts.getOrDefault(candidate.id(), 2));
            } else if (candidate.requested()) {
                splitRequested = true;
            } else if (parts.containsKey(candidate.id())) {
                splits.request(run.token(), candidate.id());
                splitRequested = true;
            }
        }
        return added;
    }

    /** Returns nothing until the partition has shown its pace. */
    private Optional<Double> secondsLeftOf(Splits.Candidate partition) {
        return unlessItFails(partition, () -> {
            Reading now = new Reading(splitter.left(contexts.read(partition.context())), System.nanoTime());
            Reading first = firstReadings.computeIfAbsent(partition.id(), id -> now);
            return now.left() >= first.left()
                    ? Optional.empty()
                    : Optional.of((double) now.left()
                            / (double) (first.left() - now.left())
                            * (double) (now.at() - first.at())
                            / 1e9);
        });
    }

    private boolean split(Splits.Candidate partition, int parts) {
        return unlessItFails(partition, () -> {
                    ExecutionContext checkpoint = contexts.read(partition.context());
                    return StepMarks.finishedMarkAt(checkpoint).flatMap(mark -> {
                        Optional<StragglerSplitter.Split> split = splitter.split(checkpoint, parts)
                                .filter(cut -> cut.remainder().size() > 1);
                        if (split.isEmpty()) {
                            unsplittable.add(partition.id());
                        }
                        return split.map(cut -> store(partition, checkpoint, mark, cut));
                    });
                })
                .orElse(false);
    }

    private boolean store(
            Splits.Candidate partition,
            ExecutionContext checkpoint,
            String finishedMark,
            StragglerSplitter.Split split) {
        int count = split.remainder().size();
        int first = plans.takeNumbers(plan.id(), count).orElseThrow(run::ownershipLost);
        serializer.checkPlanSize(first - 1L + count);
        // A part is named after the planned partition and its own number, so that names do not grow with each split.
        String root = partition.name().replaceFirst(PART_MARK + "\\d+$", "");
        List<PartitionTable.Draft> drafts = IntStream.range(0, count)
                .mapToObj(i -> serializer.draft(
                        plan.workerStep(),
                        new Partition(
                                root + PART_MARK + (first + i),
                                withPlannedKeys(partition, split.remainder().get(i)))))
                .toList();
        String done = serializer
                .draft(plan.workerStep(), new Partition(partition.name(), withPlannedKeys(partition, split.done())))
                .context();
        // From now on its listeners and an aggregator see only the range that it has done.
        split.done().toMap().forEach(checkpoint::put);
        return splits.split(
                run.token(), partition, done, checkpoint, finishedMark, PartitionIds.of(plan.id(), first), drafts);
    }

    /** A splitter knows only its own keys. The others that the partitioner gave, such as a tenant, hold for every part. */
    private ExecutionContext withPlannedKeys(Splits.Candidate partition, ExecutionContext part) {
        ExecutionContext whole = contexts.read(partition.planned());
        part.toMap().forEach(whole::put);
        return whole;
    }

    /** Splitting only saves time, so a splitter that throws must not fail the run. */
    private <T> Optional<T> unlessItFails(Splits.Candidate partition, Supplier<Optional<T>> work) {
        try {
            return unsplittable.contains(partition.id()) ? Optional.empty() : work.get();
        } catch (LedgerException | RunHandedOverException e) {
            throw e;
        } catch (RuntimeException e) {
            unsplittable.add(partition.id());
            log.warn(
                    "Partition '{}' of run {} goes on without being split: {}",
                    partition.name(),
                    plan.run(),
                    Failure.of(e).summary());
            return Optional.empty();
        }
    }
}
