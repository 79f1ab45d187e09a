package dev.partita.internal.step;

import dev.partita.internal.model.Policy;
import dev.partita.internal.model.PolicyDraft;
import dev.partita.internal.springbatch.RunsOtherSteps;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.AbstractStep;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;

/** The step that jobs contain. Workers can build it too, so that both roles can share one configuration. */
public final class PartitionedStep extends AbstractStep implements RunsOtherSteps {

    private static final StepExecutionListener NO_LISTENERS = new StepExecutionListener() {};

    private final StepDefinition definition;
    private final Binder properties;
    private final ObjectProvider<PlanRunner> runner;

    public PartitionedStep(
            StepDefinition definition, JobRepository repository, Binder properties, ObjectProvider<PlanRunner> runner) {
        super(repository);
        this.definition = definition;
        this.properties = properties;
        this.runner = runner;
        setName(definition.name());
        setAllowStartIfComplete(definition.allowStartIfComplete());
        setStartLimit(definition.startLimit());
        definition.listeners().forEach(this::registerStepExecutionListener);
        withProperties(definition.policy().copy());
    }

    public String workerStep() {
        return definition.workerStep();
    }

    /** Returns the step's settings before {@code perRun} has adjusted them for a run's parameters. */
    public Policy policy() {
        return withProperties(definition.policy().copy());
    }

    @Override
    protected void doExecute(StepExecution execution) throws JobExecutionException {
        PlanRunner manager = runner.getIfAvailable();
        if (manager == null) {
            throw new JobExecutionException(("Step '%s' is partitioned, but this application is not a manager."
                            + " Add partita-manager, or launch the job on a manager.")
                    .formatted(getName()));
        }
        PolicyDraft draft = definition.policy().copy();
        definition.perRun().accept(execution.getJobExecution().getJobParameters(), draft);
        manager.run(definition, withProperties(draft), execution);
    }

    /**
     * Skips the listeners if this manager has given up the run. The step has not ended: another manager will finish it.
     */
    @Override
    protected StepExecutionListener getCompositeListener() {
        FencedStepExecution execution = FencedStepExecution.current();
        return execution != null && execution.owner().isBeingReplaced() ? NO_LISTENERS : super.getCompositeListener();
    }

    private Policy withProperties(PolicyDraft draft) {
        ConfigurationPropertyName prefix = ConfigurationPropertyName.adapt("partita.steps." + getName(), '.');
        properties.bind(
                prefix,
                Bindable.ofInstance(draft),
                new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()) {
                    @Override
                    public void onFinish(
                            ConfigurationPropertyName name,
                            Bindable<?> target,
                            BindContext context,
                            @Nullable Object result)
                            throws Exception {
                        // Its listeners may have this rule, which is no part of its policy.
                        super.onSuccess(prefix.append("repeatable-writes"), target, context, true);
                        super.onFinish(name, target, context, result);
                    }
                });
        try {
            return draft.toPolicy();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Step '%s': %s. It is set in the builder or under %s."
                    .formatted(getName(), e.getMessage(), prefix));
        }
    }
}
