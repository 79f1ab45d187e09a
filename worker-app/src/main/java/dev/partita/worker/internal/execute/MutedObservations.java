package dev.partita.worker.internal.execute;

import dev.partita.internal.springbatch.JobStructure;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.step.AbstractStep;

/**
 * Switches a step's own observations off inside a partition. Spring Batch tags them with the step execution's name,
 * which would make new meters for every partition. An ObservationPredicate would be asked for every item, at a tenth
 * of a light step's CPU time.
 */
record MutedObservations(ObservationRegistry usual) implements ObservationRegistry {

    static void installIn(AbstractStep step) {
        ObservationRegistry usual = JobStructure.observationRegistryOf(step);
        if (usual != null) {
            step.setObservationRegistry(new MutedObservations(usual));
        }
    }

    @Override
    public boolean isNoop() {
        return AttemptRunner.isRunningOnThisThread() || usual.isNoop();
    }

    @Override
    public @Nullable Observation getCurrentObservation() {
        return usual.getCurrentObservation();
    }

    @Override
    public Observation.@Nullable Scope getCurrentObservationScope() {
        return usual.getCurrentObservationScope();
    }

    @Override
    public void setCurrentObservationScope(Observation.@Nullable Scope current) {
        usual.setCurrentObservationScope(current);
    }

    @Override
    public ObservationConfig observationConfig() {
        return usual.observationConfig();
    }
}
