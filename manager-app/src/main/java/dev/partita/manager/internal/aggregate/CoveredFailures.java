package dev.partita.manager.internal.aggregate;

import dev.partita.internal.model.Counts;
import java.util.Iterator;
import java.util.List;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.partition.support.DefaultStepExecutionAggregator;
import org.springframework.batch.core.step.StepExecution;

/**
 * Gives an aggregator the partitions of a step whose failure budget covers those that have failed. Spring Batch's
 * aggregator merges each partition's status, exit status and counts into the step's. If exactly that has happened to a
 * failed partition, the step gets its status back. Any other change of the status is the application's verdict, and stands.
 */
final class CoveredFailures implements Iterator<StepExecution> {

    private final Iterator<StepExecution> partitions;
    private final StepExecution step;
    private Runnable afterPartition = () -> {};

    CoveredFailures(Iterator<StepExecution> partitions, StepExecution step) {
        this.partitions = partitions;
        this.step = step;
    }

    @Override
    public boolean hasNext() {
        afterPartition.run();
        afterPartition = () -> {};
        return partitions.hasNext();
    }

    @Override
    public StepExecution next() {
        StepExecution partition = partitions.next();
        if (partition.getStatus() == BatchStatus.FAILED) {
            afterPartition = undoOfMerge(partition);
        }
        return partition;
    }

    private Runnable undoOfMerge(StepExecution failed) {
        if (failed.getExitStatus().getExitDescription().isEmpty()) {
            // Without a description, the merge could not be told from a plain ExitStatus.FAILED.
            failed.setExitStatus(failed.getExitStatus().addExitDescription(failed.getStepName() + " has failed"));
        }
        BatchStatus status = step.getStatus();
        ExitStatus exit = step.getExitStatus();
        StepExecution merged = new StepExecution(step.getId(), step.getStepName(), step.getJobExecution());
        merged.setStatus(status);
        merged.setExitStatus(exit);
        Counts.of(step).applyTo(merged);
        merged.setRollbackCount(step.getRollbackCount());
        new DefaultStepExecutionAggregator().aggregate(merged, List.of(failed));
        return () -> {
            if (step.getStatus() == merged.getStatus()
                    && step.getExitStatus().equals(merged.getExitStatus())
                    && Counts.of(step).equals(Counts.of(merged))
                    && step.getRollbackCount() == merged.getRollbackCount()) {
                step.setStatus(status);
                step.setExitStatus(exit.and(ExitStatus.COMPLETED));
            }
        };
    }
}
