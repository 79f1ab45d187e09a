package dev.partita.worker.internal.attempt;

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
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.support.ScopeNotActiveException;
import org.springframework.transaction.TransactionException;

/** Finds the user's worker steps, and refuses those that cannot be fenced. */
public final class WorkerSteps implements SmartInitializingSingleton {

    private final BeanFactory beans;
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
                        ? beans.getBean(name, Step.class)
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
        Step bean = Objects.requireNonNullElseGet(
                mapReduce.workerStep(name, partition), () -> beans.getBean(name, Step.class));
        check(name, (Step) JobStructure.withoutProxies(bean), atLeastOnce);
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
        check(name, step, false);
        if (schema == SchemaMode.VALIDATE) {
            (step instanceof FlowStep flow ? JobStructure.stepsOf(flow) : Stream.of(step))
                    .forEach(this::validateTableOf);
        }
    }

    /** Throws if no partition can run the step, or one in its flow. */
    private void check(String name, Step step, boolean atLeastOnce) {
        if (step instanceof PartitionStep || step instanceof PartitionedStep) {
            throw new IllegalStateException(
                    "Step '%s' is itself partitioned. A partition runs a chunk step, a tasklet step or a flow of those."
                            .formatted(name));
        }
        if (step instanceof JobStep) {
            throw refusal(
                    name,
                    "it is a JobStep, whose job no other worker could take over. Run it on the manager, or make that job's steps a FlowStep.");
        }
        if (step instanceof FlowStep flow) {
            checkInnerSteps(name, flow, atLeastOnce);
            return;
        }
        StepParts parts = steps.partsOf(step);
        if (!parts.database().isFenced() && !steps.rulesOf(step.getName()).isAtLeastOnce() && !atLeastOnce) {
            String problem = parts.kind() == StepParts.Kind.STOCK
                    ? parts.database().whyUnfenced()
                    : "it is neither a chunk nor a tasklet step, so its transactions are unknown";
            throw refusal(
                    name, problem + ". If its chunks may commit twice, declare atLeastOnce() on the partitioned step.");
        }
    }

    private void checkInnerSteps(String name, FlowStep flow, boolean atLeastOnce) {
        if (JobStructure.hasSplit(flow)) {
            throw refusal(name, "its flow has a split. Run those steps in sequence, or partition each.");
        }
        for (Step inner : JobStructure.stepsOf(flow).toList()) {
            if (inner instanceof FlowStep) {
                throw refusal(
                        name,
                        "its flow has the FlowStep '%s'. Put that step's flow there instead."
                                .formatted(inner.getName()));
            }
            check(name + "/" + inner.getName(), inner, atLeastOnce);
        }
    }

    private static IllegalStateException refusal(String step, String reason) {
        return new IllegalStateException("Step '%s' is refused, because %s".formatted(step, reason));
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
