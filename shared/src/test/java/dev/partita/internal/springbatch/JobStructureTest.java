package dev.partita.internal.springbatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.configuration.xml.SimpleFlowFactoryBean;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.FlowStep;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.StateTransition;
import org.springframework.batch.core.job.flow.support.state.SplitState;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;

class JobStructureTest {

    private final JobRepository repository = new ResourcelessJobRepository();

    @Test
    @SuppressWarnings("removal")
    void theStepsAndSplitsOfAFlowFromXmlAreFound() throws Exception {
        SimpleFlowFactoryBean xml = new SimpleFlowFactoryBean();
        xml.setName("xml");
        xml.setStateTransitions(List.of(
                StateTransition.createEndStateTransition(new SplitState(List.of(flowOf("a"), flowOf("b")), "split"))));
        xml.afterPropertiesSet();
        FlowStep step = (FlowStep)
                new StepBuilder("outer", repository).flow(xml.getObject()).build();

        assertThat(JobStructure.hasSplit(step)).isTrue();
        assertThat(JobStructure.stepsOf(step)).extracting(Step::getName).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void theBranchesOfTwoSplitsInARowAllRunBesideEachOther() {
        State both = new SplitState(
                List.of(flowOf("c")), "second", new SplitState(List.of(flowOf("a"), flowOf("b")), "first"));
        SimpleFlow flow = new SimpleFlow("flow");
        flow.setStateTransitions(List.of(StateTransition.createEndStateTransition(both)));
        FlowJob job = new FlowJob("job");
        job.setFlow(flow);

        assertThat(JobStructure.stepsNamed("a", job)).hasSize(1);
        assertThat(JobStructure.stepsBeside("a", job)).containsExactlyInAnyOrder("b", "c");
        assertThat(JobStructure.stepsBeside("c", job)).containsExactlyInAnyOrder("a", "b");
    }

    private Flow flowOf(String step) {
        return new FlowBuilder<Flow>(step + "Flow")
                .start(new StepBuilder(step, repository)
                        .tasklet((contribution, chunk) -> null)
                        .build())
                .build();
    }
}
