package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.PrivateFields;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.configuration.xml.SimpleFlowFactoryBean;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.SimpleJob;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowHolder;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.ListableStepLocator;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepHolder;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.core.task.TaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Puts the steps and deciders of a job under Partita's control, on managers and workers alike. Each object is changed
 * once, and behaves as before in any execution that is not fenced.
 */
public final class StepInstrumenter {

    private final TransactionWatch transactions;

    /** Job-scoped steps come and go. */
    private final Set<Object> done = Collections.newSetFromMap(new WeakHashMap<>());

    public StepInstrumenter(TransactionWatch transactions) {
        this.transactions = transactions;
    }

    /** Instruments a job or a step, with all that it contains. A scoped bean is instrumented when it is first called. */
    public void instrument(Object jobOrStep) {
        instrument(jobOrStep, "");
    }

    /** Returns the transaction manager that the application gave a chunk or tasklet step. */
    public static PlatformTransactionManager transactionManagerOf(Step step) {
        var manager = PrivateFields.get(step, "transactionManager", PlatformTransactionManager.class);
        return manager instanceof FencedTransactions fenced ? fenced.original() : manager;
    }

    /** @param branch which branches of which splits lead here, since their flows may have the same names */
    private synchronized void instrument(Object part, String branch) {
        if (!done.add(part)) {
            return;
        }
        if (part instanceof Advised proxy) {
            instrumentTargetOf(proxy, branch);
            return;
        }
        if (part instanceof AbstractStep step) {
            instrumentStep(step);
        } else if (part instanceof AbstractJob job) {
            AfterJobGuard.installIn(job);
        }
        if (part instanceof DecisionState decision) {
            instrumentDecider(decision, branch);
        } else if (part instanceof SplitState split) {
            instrumentSplit(split, branch);
        } else {
            partsOf(part).forEach(inner -> instrument(inner, branch));
        }
    }

    private void instrumentTargetOf(Advised proxy, String branch) {
        if (proxy.getTargetSource().isStatic()) {
            instrument(
                    ThrowingSupplier.of(
                                    () -> requireNonNull(proxy.getTargetSource().getTarget()))
                            .get(),
                    branch);
        } else {
            proxy.addAdvice((MethodInterceptor) call -> {
                instrument(requireNonNull(call.getThis()), branch);
                return call.proceed();
            });
        }
    }

    @SuppressWarnings("removal")
    private static Collection<?> partsOf(Object part) {
        if (part instanceof SimpleJob) {
            return PrivateFields.get(part, "steps", List.class);
        } else if (part instanceof FlowJob || part instanceof FlowStep) {
            return List.of(PrivateFields.get(part, "flow", Flow.class));
        } else if (part instanceof PartitionStep) {
            return List.of(PrivateFields.get(part, "partitionHandler", Object.class));
        } else if (part instanceof Flow flow) {
            return JobStructure.ownStatesOf(flow);
        } else if (part instanceof SimpleFlowFactoryBean.DelegateState declaredInXml) {
            return List.of(declaredInXml.getState());
        } else if (part instanceof FlowHolder holder) {
            return holder.getFlows();
        } else if (part instanceof StepHolder holder) {
            return List.of(holder.getStep());
        } else if (part instanceof ListableStepLocator steps) {
            return steps.getStepNames().stream()
                    .map(steps::getStep)
                    .filter(Objects::nonNull)
                    .toList();
        }
        return List.of();
    }

    private void instrumentStep(AbstractStep step) {
        ListenerGuard.installIn(step);
        if (step instanceof TaskletStep tasklet) {
            transactions.watch(transactionManagerOf(step));
            TaskletLoop.installIn(tasklet, transactions);
        } else if (step instanceof ChunkOrientedStep<?, ?> chunks) {
            transactions.watch(transactionManagerOf(step));
            ChunkOrientedLoop.installIn(chunks, transactions);
        } else if (step instanceof PartitionStep partitioned) {
            ReplayedPartitions.installIn(partitioned);
        }
    }

    /** The name includes the last step's exit code, so that a step which ends differently gets a new answer. */
    private static void instrumentDecider(DecisionState state, String branch) {
        JobExecutionDecider decider = PrivateFields.get(state, "decider", JobExecutionDecider.class);
        PrivateFields.set(state, "decider", (JobExecutionDecider) (job, step) -> {
            if (!(job instanceof FencedExecution fenced)) {
                return decider.decide(job, step);
            }
            String after = step == null ? "" : step.getExitStatus().getExitCode();
            return fenced.store()
                    .decide("%s%s(%s)".formatted(branch, state.getName(), after), () -> decider.decide(job, step));
        });
    }

    /** A split's threads learn of the FlowStep that they work for, because the journal files their steps under it. */
    private void instrumentSplit(SplitState split, String branch) {
        int number = 0;
        for (Flow flow : split.getFlows()) {
            instrument(flow, "%s%s[%d].".formatted(branch, split.getName(), number++));
        }
        if (PrivateFields.getOrNull(split, "parentSplit") instanceof SplitState parent) {
            instrument(parent, branch);
        }
        TaskExecutor executor = PrivateFields.get(split, "taskExecutor", TaskExecutor.class);
        split.setTaskExecutor(task -> {
            FencedStepExecution enclosing = FencedStepExecution.current();
            executor.execute(enclosing == null ? task : () -> enclosing.runInScope(task));
        });
    }
}
