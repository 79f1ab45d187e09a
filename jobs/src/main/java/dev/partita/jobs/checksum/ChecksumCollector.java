package dev.partita.jobs.checksum;

import jakarta.batch.api.partition.PartitionCollector;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.io.Serializable;

/** Hands what the batchlet found to the analyzer. */
final class ChecksumCollector implements PartitionCollector {

    private final StepContext step;

    @Inject
    ChecksumCollector(StepContext step) {
        this.step = step;
    }

    @Override
    public Serializable collectPartitionData() {
        return (FileChecksum) step.getTransientUserData();
    }
}
