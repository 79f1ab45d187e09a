package dev.partita.internal.springbatch.step;

import dev.partita.internal.objects.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.batch.infrastructure.item.ExecutionContext;

/** The step's context and the job's at some moment, to go back to when code runs a second time. */
final class ContextSnapshot {

    private final FencedStepExecution execution;
    private final Map<String, Object> ofStep;
    private final Map<String, Object> ofJob;
    private final List<Snapshot> insideValues = new ArrayList<>();

    ContextSnapshot(FencedStepExecution execution) {
        this.execution = execution;
        this.ofStep = new HashMap<>(execution.getExecutionContext().toMap());
        this.ofJob =
                new HashMap<>(execution.getJobExecution().getExecutionContext().toMap());
        ofStep.values().forEach(value -> insideValues.add(Snapshot.of(value)));
        ofJob.forEach((key, value) -> {
            if (isOwn(key)) {
                insideValues.add(Snapshot.of(value));
            }
        });
    }

    /** Tells whether a value has been put or removed since. A change inside a value does not show. */
    boolean hasChanged(Predicate<String> isIgnored) {
        ExecutionContext job = execution.getJobExecution().getExecutionContext();
        Map<String, Object> now = execution.getExecutionContext().toMap();
        return Stream.concat(ofStep.keySet().stream(), now.keySet().stream())
                        .anyMatch(key -> !isIgnored.test(key) && !Objects.equals(ofStep.get(key), now.get(key)))
                || job.entrySet().stream()
                        .anyMatch(entry ->
                                isOwn(entry.getKey()) && !entry.getValue().equals(ofJob.get(entry.getKey())));
    }

    void restore() {
        restore(true);
    }

    /** Leaves the keys that have been added since, which may hold what only this node can use. */
    void restoreValues() {
        restore(false);
    }

    private void restore(boolean removeAdded) {
        insideValues.forEach(Snapshot::restore);
        restore(execution.getExecutionContext(), ofStep, key -> true, removeAdded);
        restore(execution.getJobExecution().getExecutionContext(), ofJob, this::isOwn, removeAdded);
    }

    private boolean isOwn(String key) {
        return execution.owner().mayUndoInJobContext(execution, key);
    }

    private static void restore(
            ExecutionContext context, Map<String, Object> saved, Predicate<String> isOwn, boolean removeAdded) {
        if (removeAdded) {
            List.copyOf(context.toMap().keySet()).stream()
                    .filter(key -> !saved.containsKey(key) && isOwn.test(key))
                    .forEach(context::remove);
        }
        saved.forEach((key, value) -> {
            if (!Objects.equals(context.get(key), value) && isOwn.test(key)) {
                context.put(key, value);
            }
        });
    }
}
