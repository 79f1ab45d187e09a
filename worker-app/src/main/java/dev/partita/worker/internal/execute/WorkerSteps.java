package dev.partita.worker.internal.execute;

import dev.partita.internal.fence.FinishOnce;
import dev.partita.internal.fence.Internals;
import dev.partita.internal.fence.RepositoryWrapper;
import dev.partita.internal.fence.TransactionWatch;
import dev.partita.internal.mapreduce.MapReduceFactory;
import dev.partita.internal.step.PartitionedStep;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.tasklet.TaskletStep;
import org.springframework.batch.integration.partition.BeanFactoryStepLocator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the user's steps, fits them for the fence when they are first used, and refuses those that it cannot hold. */
public final class WorkerSteps {

    private final BeanFactoryStepLocator locator = new BeanFactoryStepLocator();
    private final MapReduceFactory mapReduce;
    private final TransactionWatch transactions;

    /** Why each step seen so far cannot be fenced, or an empty string. Job-scoped steps come and go. */
    private final Map<Step, String> obstacles = Collections.synchronizedMap(new WeakHashMap<>());

    WorkerSteps(BeanFactory beans, MapReduceFactory mapReduce, TransactionWatch transactions) {
        this.mapReduce = mapReduce;
        this.locator.setBeanFactory(beans);
        this.transactions = transactions;
    }

    Step prepared(String name, boolean atLeastOnce) {
        Step bean = Objects.requireNonNullElseGet(mapReduce.workerSteps().get(name), () -> locator.getStep(name));
        Step step = (Step) Internals.target(bean);
        String obstacle = obstacles.get(step);
        if (obstacle == null) {
            obstacle = prepareOnce(name, step);
        }
        if (!obstacle.isEmpty() && !atLeastOnce) {
            throw new IllegalStateException(("Step '%s' is refused, because %s. If its chunks may commit twice,"
                            + " declare atLeastOnce() on the partitioned step.")
                    .formatted(name, obstacle));
        }
        return bean;
    }

    private synchronized String prepareOnce(String name, Step step) {
        String obstacle = obstacles.get(step);
        if (obstacle == null) {
            obstacle = prepare(name, step);
            obstacles.put(step, obstacle);
        }
        return obstacle;
    }

    private String prepare(String name, Step step) {
        if (step instanceof FlowStep || step instanceof PartitionStep || step instanceof PartitionedStep) {
            throw new IllegalStateException("Step '%s' is a %s. A partition runs a chunk or tasklet step."
                    .formatted(name, step.getClass().getSimpleName()));
        }
        if (step instanceof AbstractStep) {
            if (!(Internals.field(step, "jobRepository", Object.class) instanceof RepositoryWrapper.Wrapped)) {
                throw new IllegalStateException(
                        "Step '%s' was built with a JobRepository other than the application's bean. Give that bean to its StepBuilder."
                                .formatted(name));
            }
            ListenerGuard.installIn(step);
        }
        if (!(step instanceof TaskletStep || step instanceof ChunkOrientedStep)) {
            return "it is neither a chunk nor a tasklet step, so its transactions are unknown";
        }
        var manager = Internals.field(step, "transactionManager", PlatformTransactionManager.class);
        boolean fenced =
                reachesRepository(manager, Internals.field(step, "transactionAttribute", TransactionDefinition.class));
        transactions.watch(manager);
        if (step instanceof TaskletStep tasklet) {
            FinishOnce.installIn(tasklet);
        } else if (fenced && manager instanceof DataSourceTransactionManager) {
            RetrySavepoints.installIn((ChunkOrientedStep<?, ?>) step, transactions);
        }
        return fenced
                ? ""
                : ("its %s opens no transaction on the JobRepository's DataSource, so its writes would commit outside the"
                                + " fence. Give its builder that DataSource's transaction manager")
                        .formatted(manager.getClass().getSimpleName());
    }

    /** Tries it, since any kind of transaction manager may or may not hold that DataSource's connection. */
    private boolean reachesRepository(PlatformTransactionManager manager, TransactionDefinition definition) {
        TransactionStatus trial = manager.getTransaction(definition);
        try {
            return transactions.connection() != null && TransactionSynchronizationManager.isSynchronizationActive();
        } finally {
            manager.rollback(trial);
        }
    }
}
