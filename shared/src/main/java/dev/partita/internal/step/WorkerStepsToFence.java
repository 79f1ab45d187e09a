package dev.partita.internal.step;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The worker steps that this application's partitioned steps name without allowing them to commit twice. */
public final class WorkerStepsToFence {

    private final Set<String> workerSteps = ConcurrentHashMap.newKeySet();

    public PartitionedStep note(PartitionedStep step) {
        if (!step.policy().atLeastOnce()) {
            workerSteps.add(step.workerStep());
        }
        return step;
    }

    public Set<String> workerSteps() {
        return Set.copyOf(workerSteps);
    }
}
