package dev.partita.manager.internal.supervise;

import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.manager.internal.plan.PlanResults;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.step.StepExecution;

/** Shows a step's watcher the partitions that are running or have just ended. Its cost does not grow with the plan. */
final class PartitionWatch {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final int PAGE = 200;

    private final Consumer<StepExecution> watcher;
    private final PlanResults results;
    private final Plan plan;
    private final JobExecution job;

    /** The partitions up to the cursor that had not ended when they were last read. */
    private final Set<Long> unfinished = new TreeSet<>();

    private long cursor;
    private long lookedAt = System.nanoTime();
    private @Nullable RuntimeException failure;

    PartitionWatch(Consumer<StepExecution> watcher, PlanResults results, Plan plan, JobExecution job) {
        this.watcher = watcher;
        this.results = results;
        this.plan = plan;
        this.job = job;
    }

    void advance() {
        if (failure != null || System.nanoTime() - lookedAt < INTERVAL.toNanos()) {
            return;
        }
        List.copyOf(unfinished).forEach(id -> results.page(plan, job, id - 1, 1).forEach(this::show));
        for (PlanResults.Result next : results.page(plan, job, cursor, PAGE)) {
            // Partitions are dispatched in order, so none after it has begun either.
            if (next.state() == PartitionState.WAITING) {
                break;
            }
            cursor = next.partition();
            show(next);
        }
        lookedAt = System.nanoTime();
    }

    boolean hasFailed() {
        return failure != null;
    }

    void throwIfWatcherFailed() {
        if (failure != null) {
            throw failure;
        }
    }

    private void show(PlanResults.Result partition) {
        PartitionState state = partition.state().shown();
        if (state == PartitionState.WAITING || state == PartitionState.RUNNING) {
            unfinished.add(partition.partition());
            partition.execution().setStatus(BatchStatus.STARTED);
        } else {
            unfinished.remove(partition.partition());
        }
        try {
            if (failure == null && state != PartitionState.WAITING) {
                watcher.accept(partition.execution());
            }
        } catch (RuntimeException e) {
            failure = e;
        }
    }
}
