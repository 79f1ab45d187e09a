package dev.partita.internal.springbatch.flow;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.springbatch.step.FencedJobExecution;
import dev.partita.internal.springbatch.step.JobCallbacks;
import java.util.Map;
import org.springframework.batch.core.configuration.xml.SimpleFlowFactoryBean;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowExecutor;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Stands in for a decision in its flow. If the {@link Journal} has the answer, the decider is not asked again.
 *
 * @param name by which the journal knows it
 */
record JournalDecision(State state, String name, JobCallbacks callbacks) implements State {

    @SuppressWarnings({"unchecked", "removal"})
    static void installIn(SimpleFlow flow, String branch, JobCallbacks callbacks) {
        ThrowingConsumer.of(SimpleFlow::afterPropertiesSet).accept(flow);
        ((Map<String, State>) requireNonNull(PrivateMember.FLOW_STATES.call(flow))).replaceAll((key, state) -> {
            State inner = state;
            while (inner instanceof SimpleFlowFactoryBean.DelegateState declaredInXml) {
                inner = declaredInXml.getState();
            }
            return inner instanceof DecisionState
                    ? new JournalDecision(state, branch + inner.getName(), callbacks)
                    : state;
        });
    }

    /** The visit's name includes the last step's exit code, so that a step which ends differently gets a new answer. */
    @Override
    public FlowExecutionStatus handle(FlowExecutor executor) throws Exception {
        if (!(executor.getJobExecution() instanceof FencedJobExecution job)) {
            return state.handle(executor);
        }
        StepExecution last = executor.getStepExecution();
        String visit = "%s(%s)"
                .formatted(name, last == null ? "" : last.getExitStatus().getExitCode());
        return job.owner()
                .journal()
                .decide(visit, () -> callbacks.decide(job, visit, ThrowingSupplier.of(() -> state.handle(executor))));
    }

    @Override
    public String getName() {
        return state.getName();
    }

    @Override
    public boolean isEndState() {
        return state.isEndState();
    }
}
