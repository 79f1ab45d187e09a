package dev.partita.manager.internal.supervise;

import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepObserver;
import dev.partita.internal.springbatch.step.StepServices;
import dev.partita.manager.internal.run.ManagerStepOwner;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.beans.factory.InitializingBean;

/** Has the {@link OutdatedPlans} undone before a step on the manager reruns its rejects, as a partitioned step does itself. */
public record UndoBeforeRerun(OutdatedPlans outdatedPlans, StepServices steps)
        implements StepObserver, InitializingBean {

    @Override
    public void afterPropertiesSet() {
        steps.observers().add(this);
    }

    @Override
    public void beforeRerunOfRejects(FencedStepExecution execution) throws JobExecutionException {
        if (execution.owner() instanceof ManagerStepOwner owner) {
            synchronized (owner) {
                outdatedPlans.undoAll(owner.run(), execution);
            }
        }
    }

    @Override
    public void reached(FencedStepExecution execution, Point point) {}
}
