package dev.partita.jakarta.internal.run;

import dev.partita.jakarta.internal.xml.JobXml;
import dev.partita.jakarta.internal.xml.Scope;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowExecutor;
import org.springframework.batch.core.job.flow.support.state.StepState;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * A step in a flow. Unlike Spring Batch's own state, it leaves a failed step before it FAILED, so that a restart resumes that
 * one, and it takes the rules for a restart from each execution's substitution.
 */
final class XmlStepState extends StepState {
    private final JobXml.StepXml xml;

    XmlStepState(Step step, JobXml.StepXml xml) {
        super(step);
        this.xml = xml;
    }

    @Override
    public FlowExecutionStatus handle(FlowExecutor executor) throws Exception {
        Scope scope = JobLifecycle.currentJob().scope().declare(xml.properties());
        return new FlowExecutionStatus(executor.executeStep(new Step() {
            @Override
            public String getName() {
                return getStep().getName();
            }

            @Override
            public boolean isAllowStartIfComplete() {
                return xml.allowStartIfComplete().flag(scope);
            }

            @Override
            public int getStartLimit() {
                int limit = xml.startLimit().number(scope, 0);
                return limit == 0 ? Integer.MAX_VALUE : limit;
            }

            @Override
            public void execute(StepExecution execution) throws JobInterruptedException {
                getStep().execute(execution);
            }
        }));
    }
}
