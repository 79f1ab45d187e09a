package dev.partita.worker.internal.execute;

import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.repository.RepositoryWrapper;
import dev.partita.internal.springbatch.step.StepInstrumenter;
import dev.partita.internal.springbatch.step.TransactionWatch;
import dev.partita.internal.step.PartitionedStep;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.item.ChunkOrientedStep;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Instruments each worker step once, and checks whether its commits can be fenced. */
public final class WorkerStepChecker {

    private final TransactionWatch transactions;
    private final StepInstrumenter instrumenter;
    private final StepThreads threads;

    /** For each step, why it cannot be fenced. The keys are weak, because job-scoped steps are created for each run. */
    private final Map<Step, String> problems = Collections.synchronizedMap(new WeakHashMap<>());

    WorkerStepChecker(TransactionWatch transactions, StepInstrumenter instrumenter, JobScopes jobs) {
        this.instrumenter = instrumenter;
        this.transactions = transactions;
        this.threads = new StepThreads(jobs);
    }

    /** Instruments the step if it is new. Returns why it cannot be fenced, or an empty string if it can. */
    String check(String name, Step step) {
        String problem = problems.get(step);
        return problem != null ? problem : checkOnce(name, step);
    }

    /** Throws if the step commits in a business database that lacks Partita's table. */
    void validateTableOf(Step step) {
        BusinessDatabase database = instrumenter.businessDatabaseOf(step);
        try {
            if (database != null) {
                database.validate();
            }
        } catch (CannotFenceException e) {
            throw new IllegalStateException(
                    "partita.schema is validate, and step '%s' is refused, because %s."
                            .formatted(step.getName(), e.reason()),
                    e);
        }
    }

    private synchronized String checkOnce(String name, Step step) {
        String problem = problems.get(step);
        if (problem == null) {
            problem = install(name, step);
            problems.put(step, problem);
        }
        return problem;
    }

    private String install(String name, Step step) {
        if (step instanceof PartitionStep || step instanceof PartitionedStep) {
            throw new IllegalStateException(
                    "Step '%s' is itself partitioned. A partition runs a chunk step, a tasklet step or a flow of those."
                            .formatted(name));
        }
        if (step instanceof JobStep) {
            throw new IllegalStateException(
                    "Step '%s' is refused, because it is a JobStep, whose job no other worker could take over. Run it on the manager, or make that job's steps a FlowStep."
                            .formatted(name));
        }
        instrumenter.instrument(step);
        if (step instanceof AbstractStep standard) {
            if (!(JobStructure.repositoryOf(standard) instanceof RepositoryWrapper.Wrapped)) {
                throw new IllegalStateException(
                        "Step '%s' was built with a JobRepository other than the application's bean. Give that bean to its StepBuilder."
                                .formatted(name));
            }
            MutedObservations.installIn(standard);
        }
        if (step instanceof FlowStep) {
            return "";
        }
        if (!StepInstrumenter.hasTransactions(step)) {
            return "it is neither a chunk nor a tasklet step, so its transactions are unknown";
        }
        if (step instanceof ChunkOrientedStep<?, ?> chunks) {
            threads.installIn(chunks);
        }
        PlatformTransactionManager manager = StepInstrumenter.transactionManagerOf(step);
        boolean fenced = instrumenter.businessDatabaseOf(step) != null
                || reachesRepository(manager, JobStructure.transactionDefinitionOf(step));
        return fenced
                ? ""
                : "its %s opens no transaction in which Partita can store a checkpoint, so its writes would commit outside the fence. Give its builder the JDBC or JPA transaction manager of the DataSource that it writes to, or the JobRepository's if it writes to none"
                        .formatted(manager.getClass().getSimpleName());
    }

    /**
     * Opens a trial transaction to see whether it is on the JobRepository's DataSource. The type of the transaction
     * manager does not tell.
     */
    private boolean reachesRepository(PlatformTransactionManager manager, TransactionDefinition definition) {
        TransactionStatus trial = manager.getTransaction(definition);
        try {
            return transactions.connection() != null && TransactionSynchronizationManager.isSynchronizationActive();
        } finally {
            manager.rollback(trial);
        }
    }
}
