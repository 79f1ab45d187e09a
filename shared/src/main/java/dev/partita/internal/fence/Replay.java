package dev.partita.internal.fence;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.BeanUtils;

/**
 * A step execution that has ended, and is not to start again, whatever its step allows. {@code SimpleStepHandler} reads
 * the status once to decide whether to start a step, and ABANDONED is the one status that it never starts. The flow then
 * reads it again, to decide what comes next, and gets the true one.
 */
public class Replay extends StepExecution {

    private boolean decided;

    public Replay(StepExecution stored) {
        super(stored.getId(), stored.getStepName(), stored.getJobExecution());
        BeanUtils.copyProperties(stored, this);
    }

    @Override
    public BatchStatus getStatus() {
        BatchStatus status = decided ? super.getStatus() : BatchStatus.ABANDONED;
        decided = true;
        return status;
    }
}
