package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import dev.partita.Partita;
import dev.partita.PartitionedStepBuilder;
import dev.partita.jakarta.internal.artifact.Surroundings;
import dev.partita.jakarta.internal.xml.JobXml;
import jakarta.batch.api.Decider;
import java.util.Collection;
import java.util.List;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.job.flow.support.state.FlowState;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.Assert;

/** Builds the Spring Batch job and steps that a job XML file stands for. */
public record XmlJob(JobKit kit, Partita partita, JobRepository repository, PlatformTransactionManager transactions) {

    public Job job() {
        JobXml xml = kit.xml();
        FlowJob job = new FlowJob(xml.name()) {
            @Override
            public Collection<String> getStepNames() {
                return xml.steps().stream().map(JobXml.StepXml::id).toList();
            }
        };
        job.setJobRepository(repository);
        job.registerJobExecutionListener(new JobLifecycle(kit, repository));
        job.setRestartable(
                xml.restartable().constant().map(Boolean::parseBoolean).orElse(true));
        job.setFlow(new XmlFlow("job " + xml.id(), true, xml.members(), this::stateOf));
        return job;
    }

    private State stateOf(JobXml.Member member) {
        if (member instanceof JobXml.StepXml step) {
            return new XmlStepState(step.partition() == null ? work(step.id(), step) : partitioned(step), step);
        }
        if (member instanceof JobXml.FlowXml flow) {
            return new FlowState(new XmlFlow(flow.id(), false, flow.members(), this::stateOf), flow.id());
        }
        if (member instanceof JobXml.SplitXml split) {
            // Each branch is a flow around the file's own, whose transitions it follows.
            SplitState state = new SplitState(
                    split.flows().stream()
                            .<Flow>map(flow -> new XmlFlow("branch " + flow.id(), false, List.of(flow), this::stateOf))
                            .toList(),
                    split.id());
            state.setTaskExecutor(JobLifecycle::startBranch);
            return state;
        }
        return new DecisionState((job, lastStep) -> decide((JobXml.DecisionXml) member), member.id());
    }

    private FlowExecutionStatus decide(JobXml.DecisionXml decision) {
        RunningJob job = JobLifecycle.currentJob();
        Decider decider =
                kit.artifacts().create(decision.decider(), Decider.class, new Surroundings(job.scope(), job, null));
        StepView[] steps = requireNonNull(job.lastSteps().get(decision.id())).stream()
                .map(step -> new StepView(step, kit.codec()))
                .toArray(StepView[]::new);
        String answer = Calls.get(() -> decider.decide(steps));
        Assert.state(answer != null, "The decider of '%s' returned null".formatted(decision.id()));
        job.takeAnswer(decision.id(), answer);
        return new FlowExecutionStatus(answer);
    }

    public Step workerStep(JobXml.StepXml step) {
        return work(kit.xml().workerStepName(step), step);
    }

    private Step work(String name, JobXml.StepXml step) {
        return new StepBuilder(name, repository)
                .listener(StepRun.listener(execution -> new WorkRun(kit, step, execution, transactions)))
                .tasklet(
                        step.work() instanceof JobXml.BatchletXml ? new WorkTasklet.Stoppable() : new WorkTasklet(),
                        transactions)
                .exceptionHandler((repeat, thrown) ->
                        StepRun.current(WorkRun.class).orElseThrow().handle(thrown))
                .build();
    }

    private Step partitioned(JobXml.StepXml step) {
        PartitionedStepBuilder builder = partita.step(step.id());
        if (requireNonNull(step.partition()).analyzer() != null) {
            builder.watcher(partition -> run().watch(partition));
        }
        return MappedPlan.install(
                        builder, kit.xml().workerStepName(step), () -> run().plan(), () -> run().rollBackEarlierPlan())
                .listener(StepRun.listener(execution -> new PartitionedRun(kit, step, execution)))
                .aggregator((execution, partitions) -> run().aggregate(partitions))
                .result(execution -> run().result())
                .build();
    }

    private static PartitionedRun run() {
        return StepRun.current(PartitionedRun.class).orElseThrow();
    }
}
