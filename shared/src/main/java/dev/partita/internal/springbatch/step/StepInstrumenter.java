package dev.partita.internal.springbatch.step;

import static java.util.Objects.requireNonNull;

import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.BusinessDatabases;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.PrivateFields;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.batch.core.job.AbstractJob;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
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
    private final BusinessDatabases databases;
    private final StepWarnings warnings;
    private final UncoveredDataSources uncovered;

    /** Job-scoped steps come and go. */
    private final Set<Object> done = Collections.newSetFromMap(new WeakHashMap<>());

    public StepInstrumenter(
            TransactionWatch transactions,
            BusinessDatabases databases,
            StepWarnings warnings,
            UncoveredDataSources uncovered) {
        this.databases = databases;
        this.warnings = warnings;
        this.uncovered = uncovered;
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

    /** Returns null unless it is a chunk or tasklet step that writes on another DataSource than the JobRepository's. */
    public @Nullable BusinessDatabase businessDatabaseOf(Step step) {
        return hasTransactions(step)
                ? databases.of(transactionManagerOf(step), JobStructure.transactionDefinitionOf(step))
                : null;
    }

    public static boolean hasTransactions(Step step) {
        return step instanceof TaskletStep || step instanceof ChunkOrientedStep<?, ?>;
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
            JobStructure.partsOf(part).forEach(inner -> instrument(inner, branch));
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

    private void instrumentStep(AbstractStep step) {
        if (!hasTransactions(step)) {
            ListenerGuard.installIn(step, null);
            if (step instanceof PartitionStep partitioned) {
                ReplayedPartitions.installIn(partitioned);
            }
            return;
        }
        PlatformTransactionManager manager = transactionManagerOf(step);
        transactions.watch(manager);
        StepDatabase database = new StepDatabase(
                step.getName(),
                manager,
                BusinessDatabases.dataSourceOf(manager),
                businessDatabaseOf(step),
                transactions,
                warnings,
                uncovered);
        ListenerGuard.installIn(step, database);
        if (step instanceof ChunkOrientedStep<?, ?> chunks) {
            ChunkOrientedLoop.installIn(chunks, database);
        } else {
            TaskletLoop.installIn((TaskletStep) step, database);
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
