package dev.partita.internal.step;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names of the worker steps that must be fenced: those that a partitioned step of this application uses without
 * {@code atLeastOnce}. A worker checks them when it starts.
 */
public final class WorkerStepsToFence {

    private final Set<String> workerSteps = ConcurrentHashMap.newKeySet();

    public PartitionedStep note(PartitionedStep step) {
        if (!step.policy().atLeastOnce()) {
            workerSteps.add(step.workerStep());
            Optional.ofNullable(step.policy().undoStep()).ifPresent(workerSteps::add);
        }
        return step;
    }

    public Set<String> workerSteps() {
        return Set.copyOf(workerSteps);
    }
}
