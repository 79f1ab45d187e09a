package dev.partita.internal.springbatch.flow;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.ExecutionStore;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.ReplayedPartitions;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.BeanUtils;

/** A step execution from the journal. Spring Batch looks at it to decide whether its step starts, and what comes next. */
public final class EarlierExecution extends StepExecution implements FencedExecution {

    private final transient ExecutionStore store;
    private boolean startPrevented;
    private boolean replayed;

    EarlierExecution(StepExecution stored, ExecutionStore store) {
        super(stored.getId(), stored.getStepName(), stored.getJobExecution());
        BeanUtils.copyProperties(stored, this);
        this.store = store;
    }

    @Override
    public ExecutionStore store() {
        return store;
    }

    /**
     * Keeps the step from starting, whatever it allows. Spring Batch reads the status once to decide that, and ABANDONED
     * is the one status that it never starts. When the flow reads the status again, it gets the true one.
     */
    void preventStart() {
        startPrevented = true;
    }

    /** Also shows the flow what it saw when the step ended, so that it takes the same transition. */
    void replayAsItEnded() {
        if (getStatus() == BatchStatus.ABANDONED) {
            setStatus(BatchStatus.FAILED);
        } else if (getStatus() == BatchStatus.STOPPED) {
            setTerminateOnly();
        }
        ContextKeys.markAsReturned(this);
        replayed = true;
        preventStart();
    }

    /** For the splitter of a locally partitioned step, which fails on ABANDONED, and itself skips what has completed. */
    public void showToSplitter() {
        startPrevented = false;
        if (replayed && getStatus() == BatchStatus.COMPLETED) {
            ReplayedPartitions.add(this);
        }
    }

    @Override
    public BatchStatus getStatus() {
        BatchStatus status = startPrevented ? BatchStatus.ABANDONED : super.getStatus();
        startPrevented = false;
        return status;
    }
}
