package dev.partita.internal.springbatch.step;

import dev.partita.PartitionAttempt;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.step.Step;

/**
 * Runs steps, on workers and managers alike. It takes a stock step's parts and calls them itself, in place of
 * {@code Step.execute}, so that each transaction commits with its checkpoint or not at all.
 */
public final class StepRunner {

    private final StepServices services;
    private final List<StepObserver> observers = new CopyOnWriteArrayList<>();

    public StepRunner(StepServices services) {
        this.services = services;
    }

    /** Runs the step to its end, and leaves the outcome in the execution. */
    public void run(Step step, FencedStepExecution execution) throws JobInterruptedException {
        if (step instanceof Advised) {
            // Its aspects run first. The advice that FlowInstrumenter has added last comes back here with the target.
            step.execute(execution);
        } else {
            new StepRun(services, services.partsOf(step), execution, this::notify).run();
        }
    }

    /** Runs a job's listeners, so that what they write counts once in each launch. */
    public void runJobListeners(FencedJobExecution job, String callback, Runnable listeners) {
        new JobListenerCall(services, job, this::notify).run(callback, listeners);
    }

    /** Asks a decider, so that what it writes commits with its answer. */
    public FlowExecutionStatus decide(FencedJobExecution job, String name, Supplier<FlowExecutionStatus> decider) {
        FencedStepExecution enclosing = FencedStepExecution.current();
        if (enclosing instanceof PartitionAttempt) {
            return new DeciderCall(enclosing.callbackTransaction(), enclosing.getExecutionContext()).run(name, decider);
        }
        return new DeciderCall(
                        CallbackTransaction.ofJob(services, job, "A decider", this::notify), job.getExecutionContext())
                .run(enclosing == null ? name : enclosing.visit() + "/" + name, decider);
    }

    public List<StepObserver> observers() {
        return observers;
    }

    private void notify(FencedStepExecution execution, StepObserver.Point point) {
        for (StepObserver observer : observers) {
            observer.reached(execution, point);
        }
    }
}
