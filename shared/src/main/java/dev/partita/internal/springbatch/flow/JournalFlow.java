package dev.partita.internal.springbatch.flow;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.StartLimitExceededException;
import org.springframework.batch.core.job.StepHandler;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowExecution;
import org.springframework.batch.core.job.flow.FlowExecutionException;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowExecutor;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.launch.JobRestartException;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * Stands in for the flow of a FlowJob or a FlowStep, so that a {@link JournalStepHandler} gets its steps. In an execution
 * that is not Partita's, it changes nothing.
 */
record JournalFlow(Flow flow, FlowInstrumenter steps, boolean ofStep) implements Flow {

    @Override
    public String getName() {
        return flow.getName();
    }

    @Override
    public @Nullable State getState(String name) {
        return flow.getState(name);
    }

    @Override
    public Collection<State> getStates() {
        return JobStructure.ownStatesOf(flow);
    }

    @Override
    public FlowExecution start(FlowExecutor executor) throws FlowExecutionException {
        return flow.start(inPlaceOf(executor));
    }

    @Override
    public FlowExecution resume(String state, FlowExecutor executor) throws FlowExecutionException {
        return flow.resume(state, inPlaceOf(executor));
    }

    private FlowExecutor inPlaceOf(FlowExecutor stock) {
        return stock.getJobExecution() instanceof FencedExecution
                ? new Executor(stock, new JournalStepHandler(steps, ofStep ? FencedStepExecution.current() : null))
                : stock;
    }

    /** The stock executor still gathers the flow's exit status. */
    private static final class Executor implements FlowExecutor {

        private final FlowExecutor stock;
        private final StepHandler handler;

        /** Each branch of a split has its own thread. */
        @SuppressWarnings("ThreadLocalUsage")
        private final ThreadLocal<@Nullable StepExecution> lastStep = new ThreadLocal<>();

        Executor(FlowExecutor stock, StepHandler handler) {
            this.stock = stock;
            this.handler = handler;
        }

        @Override
        public String executeStep(Step step)
                throws JobInterruptedException, JobRestartException, StartLimitExceededException {
            boolean startedBefore =
                    ((FencedExecution) getJobExecution()).owner().journal().startsOf(step.getName()) > 0;
            StepExecution execution = handler.handleStep(step, getJobExecution());
            lastStep.set(execution);
            if (execution.isTerminateOnly()) {
                throw new JobInterruptedException("Step requested termination: " + execution, execution.getStatus());
            }
            if (startedBefore) {
                execution.getExecutionContext().put(ContextKeys.RESTART, true);
            }
            return execution.getExitStatus().getExitCode();
        }

        @Override
        public void abandonStepExecution() {
            StepExecution last = lastStep.get();
            if (last != null && last.getStatus().isGreaterThan(BatchStatus.STOPPING)) {
                last.upgradeStatus(BatchStatus.ABANDONED);
                ((FencedExecution) getJobExecution()).owner().journal().markAbandoned(last);
            }
        }

        /** Tells a flow that has come to a stop transition whether an earlier execution has stopped there already. */
        @Override
        public boolean isRestart() {
            StepExecution last = lastStep.get();
            return (last != null && last.getStatus() == BatchStatus.ABANDONED)
                    || getJobExecution().getStepExecutions().isEmpty();
        }

        @Override
        public @Nullable StepExecution getStepExecution() {
            return lastStep.get();
        }

        @Override
        public void close(FlowExecution result) {
            lastStep.remove();
        }

        @Override
        public JobExecution getJobExecution() {
            return stock.getJobExecution();
        }

        @Override
        public void updateJobExecutionStatus(FlowExecutionStatus status) {
            stock.updateJobExecutionStatus(status);
        }

        @Override
        public void addExitStatus(String code) {
            stock.addExitStatus(code);
        }
    }
}
