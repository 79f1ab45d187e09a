package dev.partita.internal.springbatch.flow;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.objects.Fields;
import dev.partita.internal.objects.Parts;
import dev.partita.internal.objects.PrivateMember;
import dev.partita.internal.objects.WeakIdentityMap;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.step.FencedExecution;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.JobCallbacks;
import dev.partita.internal.springbatch.step.StepRunner;
import dev.partita.internal.springbatch.step.StepServices;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.StepHandler;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.partition.support.TaskExecutorPartitionHandler;
import org.springframework.batch.core.step.Step;
import org.springframework.core.task.TaskExecutor;

/**
 * Has the jobs and flows of an application give their steps to the {@link StepRunner}, and their deciders' answers to the
 * {@link Journal}. Each object is changed once, and behaves as before in any execution that is not Partita's.
 */
public final class FlowInstrumenter {

    private final StepServices services;
    private final JobCallbacks callbacks;

    /** Job-scoped parts come and go. */
    private final WeakIdentityMap<Boolean> done = new WeakIdentityMap<>();

    public FlowInstrumenter(StepServices services) {
        this.services = services;
        this.callbacks = new JobCallbacks(services);
    }

    /** Instruments a job or a step, with all that it contains. A scoped bean is instrumented when it is first called. */
    public void instrument(Object jobOrStep) {
        instrument(jobOrStep, "");
    }

    /** Runs a step, which a flow may have made just now. */
    public void run(Step step, FencedStepExecution execution) throws JobInterruptedException {
        if (JobStructure.mayContainSteps(step)) {
            instrument(step);
        }
        StepRunner.run(step, execution, services);
    }

    /** @param branch which branches of which splits lead here, since their flows may have the same names */
    private synchronized void instrument(Object part, String branch) {
        if (part instanceof Advised proxy) {
            instrumentProxy(proxy, branch);
        } else if (part instanceof DecisionState decision) {
            throw new IllegalStateException(
                    "The decision '%s' is refused, because its flow keeps its states by itself, so Partita cannot repeat its answer after an interruption. Build the flow with a FlowBuilder, or extend SimpleFlow and use its getStateMap()."
                            .formatted(decision.getName()));
        } else if (done.put(part, true) == null) {
            try {
                instrumentOnce(part, branch);
            } catch (RuntimeException e) {
                // The next launch must be refused too.
                done.remove(part);
                throw e;
            }
        }
    }

    private void instrumentOnce(Object part, String branch) {
        if (part instanceof SplitState split) {
            instrumentSplit(split, branch);
            return;
        }
        if (part instanceof SimpleFlow flow) {
            JournalDecision.installIn(flow, branch, callbacks);
        } else if (part instanceof Flow) {
            // A class of the application's may wrap another flow, and show that one's states as its own.
            Fields.valuesOf(part).stream().filter(Flow.class::isInstance).forEach(inner -> instrument(inner, branch));
        }
        JobStructure.partsOf(part).forEach(inner -> instrument(inner, branch));
        takeOverStepsOf(part);
    }

    private void takeOverStepsOf(Object part) {
        if (part instanceof AbstractJob job) {
            callbacks.takeOverListenersOf(job);
        }
        if (part instanceof FlowJob job) {
            job.setFlow(new JournalFlow(PrivateMember.FLOW.get(job), this, false));
        } else if (part instanceof AbstractJob job
                && PrivateMember.JOB_STEP_HANDLER.getOrNull(job) instanceof StepHandler stock) {
            StepHandler journal = new JournalStepHandler(this, null);
            PrivateMember.JOB_STEP_HANDLER.set(job, (StepHandler) (step, execution) ->
                    (execution instanceof FencedExecution ? journal : stock).handleStep(step, execution));
        } else if (part instanceof FlowStep step) {
            step.setFlow(new JournalFlow(PrivateMember.FLOW.get(step), this, true));
        } else if (part instanceof PartitionStep step) {
            LocalPartitions.installIn(step);
        } else if (part instanceof TaskExecutorPartitionHandler handler && !(handler.getStep() instanceof Advised)) {
            ProxyFactory proxy = new ProxyFactory(handler.getStep());
            proxy.addAdvice(new ToRunner(""));
            handler.setStep((Step) proxy.getProxy());
        }
    }

    private void instrumentProxy(Advised proxy, String branch) {
        if (Stream.of(proxy.getAdvisors()).anyMatch(advisor -> advisor.getAdvice() instanceof ToRunner)) {
            return;
        }
        boolean scoped = !proxy.getTargetSource().isStatic();
        if (scoped || proxy instanceof Step) {
            proxy.addAdvice(new ToRunner(branch));
        }
        if (!scoped) {
            instrument(Parts.targetOf(proxy), branch);
        }
    }

    /** A split's threads learn of the FlowStep that they work for, because the journal files their steps under it. */
    private void instrumentSplit(SplitState split, String branch) {
        int number = 0;
        for (Object part : JobStructure.partsOf(split)) {
            instrument(part, part instanceof Flow ? "%s%s[%d].".formatted(branch, split.getName(), number++) : branch);
        }
        TaskExecutor executor = PrivateMember.SPLIT_EXECUTOR.get(split);
        split.setTaskExecutor(task -> {
            FencedStepExecution enclosing = FencedStepExecution.current();
            executor.execute(enclosing == null ? task : () -> enclosing.runInScope(task));
        });
    }

    /** A proxy's last advice. It instruments the target, and has the runner execute a step in place of the step itself. */
    private final class ToRunner implements MethodInterceptor {

        private final String branch;

        ToRunner(String branch) {
            this.branch = branch;
        }

        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            Object target = requireNonNull(call.getThis());
            instrument(target, branch);
            if (target instanceof Step step
                    && call.getMethod().getName().equals("execute")
                    && call.getArguments()[0] instanceof FencedStepExecution execution
                    && !execution.hasRunner()) {
                StepRunner.run(step, execution, services);
                return null;
            }
            return call.proceed();
        }
    }
}
