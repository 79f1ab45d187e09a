package dev.partita.worker.internal.execute;

import dev.partita.internal.PartitaProperties;
import dev.partita.internal.ledger.business.BusinessDatabase;
import dev.partita.internal.ledger.business.CannotFenceException;
import dev.partita.internal.ledger.schema.SchemaMode;
import dev.partita.internal.mapreduce.MapReduceFactory;
import dev.partita.internal.springbatch.JobStructure;
import dev.partita.internal.springbatch.flow.FlowInstrumenter;
import dev.partita.internal.springbatch.step.StepParts;
import dev.partita.internal.springbatch.step.StepServices;
import dev.partita.internal.step.PartitionedStep;
import dev.partita.internal.step.WorkerStepsToFence;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.partition.PartitionStep;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.integration.partition.BeanFactoryStepLocator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.support.ScopeNotActiveException;
import org.springframework.transaction.TransactionException;

/** Finds the user's worker steps, and refuses those that cannot be fenced. */
public final class WorkerSteps implements SmartInitializingSingleton {

    private final BeanFactory beans;
    private final BeanFactoryStepLocator locator = new BeanFactoryStepLocator();
    private final MapReduceFactory mapReduce;
    private final StepServices steps;
    private final FlowInstrumenter flows;
    private final WorkerStepsToFence stepsToFence;
    private final SchemaMode schema;

    WorkerSteps(
            BeanFactory beans,
            MapReduceFactory mapReduce,
            StepServices steps,
            FlowInstrumenter flows,
            WorkerStepsToFence stepsToFence,
            PartitaProperties properties) {
        this.schema = properties.schema();
        this.beans = beans;
        this.mapReduce = mapReduce;
        this.locator.setBeanFactory(beans);
        this.steps = steps;
        this.flows = flows;
        this.stepsToFence = stepsToFence;
    }

    /**
     * Checks the worker steps at start-up, so that a bad one fails early. A step that needs a run's scope or context,
     * or that only another application's jobs name, is checked when it first runs.
     */
    @Override
    public void afterSingletonsInstantiated() {
        for (String name : stepsToFence.workerSteps()) {
            try {
                Step step = beans.containsBean(name) && beans.isTypeMatch(name, Step.class)
                        ? locator.getStep(name)
                        : mapReduce.mapStep(name);
                if (step != null) {
                    checkAtStart(name, step);
                }
            } catch (ScopeNotActiveException | TransactionException needsARun) {
                LoggerFactory.getLogger(WorkerSteps.class)
                        .debug("Step '{}' is checked when it first runs", name, needsARun);
            }
        }
    }

    Step prepared(String name, ExecutionContext partition, boolean atLeastOnce) {
        Step bean = Objects.requireNonNullElseGet(mapReduce.workerStep(name, partition), () -> locator.getStep(name));
        prepareWithInnerSteps(name, (Step) JobStructure.withoutProxies(bean), atLeastOnce);
        if (JobStructure.mayContainSteps(bean)) {
            flows.instrument(bean);
        }
        return bean;
    }

    int subtasksPerTransaction(String name) {
        return mapReduce.subtasksPerTransaction(name);
    }

    private void checkAtStart(String name, Step bean) {
        Step step = (Step) JobStructure.withoutProxies(bean);
        prepareWithInnerSteps(name, step, false);
        if (schema == SchemaMode.VALIDATE) {
            (step instanceof FlowStep flow ? JobStructure.stepsOf(flow) : Stream.of(step))
                    .forEach(this::validateTableOf);
        }
    }

    private void prepareWithInnerSteps(String name, Step step, boolean atLeastOnce) {
        prepare(name, step, atLeastOnce);
        if (step instanceof FlowStep flow) {
            prepareInnerSteps(name, flow, atLeastOnce);
        }
    }

    private void prepareInnerSteps(String name, FlowStep flow, boolean atLeastOnce) {
        if (JobStructure.hasSplit(flow)) {
            throw new IllegalStateException(
                    "Step '%s' is refused, because its flow has a split. Run those steps in sequence, or partition each."
                            .formatted(name));
        }
        for (Step inner : JobStructure.stepsOf(flow).toList()) {
            if (inner instanceof FlowStep) {
                throw new IllegalStateException(
                        "Step '%s' is refused, because its flow has the FlowStep '%s'. Put that step's flow there instead."
                                .formatted(name, inner.getName()));
            }
            prepare(name + "/" + inner.getName(), inner, atLeastOnce);
        }
    }

    private void prepare(String name, Step step, boolean atLeastOnce) {
        String problem = whyUnfenced(name, step);
        if (!problem.isEmpty() && !atLeastOnce) {
            throw new IllegalStateException(("Step '%s' is refused, because %s. If its chunks may commit twice,"
                            + " declare atLeastOnce() on the partitioned step.")
                    .formatted(name, problem));
        }
    }

    /** Returns why the step cannot be fenced, or an empty string if it can, or if its own rules say that it need not be. */
    private String whyUnfenced(String name, Step step) {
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
        StepParts parts = steps.partsOf(step);
        if (step instanceof FlowStep
                || parts.database().isFenced()
                || steps.rulesOf(step.getName()).isAtLeastOnce()) {
            return "";
        }
        return parts.kind() == StepParts.Kind.STOCK
                ? parts.database().whyUnfenced()
                : "it is neither a chunk nor a tasklet step, so its transactions are unknown";
    }

    /** Throws if the step commits in a business database that lacks Partita's table. */
    private void validateTableOf(Step step) {
        BusinessDatabase database = steps.partsOf(step).database().business();
        try {
            if (database != null && !steps.rulesOf(step.getName()).isAtLeastOnce()) {
                database.validate();
            }
        } catch (CannotFenceException e) {
            throw new IllegalStateException(
                    "partita.schema is validate, and step '%s' is refused, because %s."
                            .formatted(step.getName(), e.reason()),
                    e);
        }
    }
}
