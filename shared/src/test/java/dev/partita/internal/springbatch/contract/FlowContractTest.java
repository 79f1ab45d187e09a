package dev.partita.internal.springbatch.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.flow.FlowInstrumenter;
import dev.partita.internal.springbatch.flow.Journal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.FlowJob;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.job.flow.State;
import org.springframework.batch.core.job.flow.support.SimpleFlow;
import org.springframework.batch.core.job.flow.support.state.DecisionState;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.PartitionStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** A job of this version of Spring Batch asks its repository what the journal expects, and acts on its answers. */
class FlowContractTest {

    private final List<String> unfencedCalls = new ArrayList<>();
    private final List<String> executed = new ArrayList<>();
    private final JobRepository repository = Repositories.wrapped(
            Repositories.observed(call -> unfencedCalls.add(call.getMethod().getName())));

    @Test
    void everyCallOfAFlowGoesToTheStore() {
        MemoryStore store = new MemoryStore();

        execute(
                new JobBuilder("job", repository)
                        .flow(step("a"))
                        .next(step("b"))
                        .end()
                        .build(),
                store);

        assertThat(store.createdWith).containsOnlyKeys("a", "b");
        assertThat(store.askedForStarts).contains("a", "b");
        assertThat(unfencedCalls).isEmpty();
    }

    @Test
    void aReplayedStepDoesNotStartAndTheFlowTakesItsTransition() {
        MemoryStore store = new MemoryStore(earlier("a", Journal.Stage.ENDED, BatchStatus.FAILED, Map.of()));
        Step a = step("a");

        execute(
                new JobBuilder("job", repository)
                        .start(a)
                        .on("FAILED")
                        .to(step("repair"))
                        .from(a)
                        .on("*")
                        .to(step("b"))
                        .end()
                        .build(),
                store);

        assertThat(executed).containsExactly("repair");
    }

    @Test
    void aReplayedDeciderIsNotAskedAgain() {
        MemoryStore store =
                new MemoryStore(new Journal.Decision("f.decision0(COMPLETED)", "f.decision0(COMPLETED)#1", "OLD"));
        JobExecutionDecider decider = (job, step) -> new FlowExecutionStatus("NEW");
        Flow flow = new FlowBuilder<Flow>("f")
                .start(step("a"))
                .next(decider)
                .on("OLD")
                .to(step("old"))
                .from(decider)
                .on("NEW")
                .to(step("new"))
                .build();

        execute(new JobBuilder("job", repository).start(flow).end().build(), store);

        assertThat(executed).containsExactly("a", "old");
    }

    @Test
    void aDeciderThatTheJournalCannotReachIsRefusedAtEachLaunch() {
        State decision = new DecisionState((job, step) -> FlowExecutionStatus.COMPLETED, "choice");
        FlowJob job = new FlowJob("job");
        job.setFlow(new SimpleFlow("own") {
            @Override
            public void afterPropertiesSet() {}

            @Override
            public Collection<State> getStates() {
                return List.of(decision);
            }
        });
        FlowInstrumenter flows = new MemoryStore().flows();

        for (int launch = 1; launch <= 2; launch++) {
            assertThatThrownBy(() -> flows.instrument(job)).hasMessageStartingWith("The decision 'choice' is refused");
        }
    }

    @Test
    void aResumedStepIsCreatedTogetherWithItsCheckpoint() {
        MemoryStore store = new MemoryStore(earlier(
                "a", Journal.Stage.INTERRUPTED, BatchStatus.FAILED, Map.of("position", 7, ContextKeys.EXECUTED, true)));

        execute(
                new JobBuilder("job", repository)
                        .start(step("a"))
                        .next(step("b"))
                        .build(),
                store);

        assertThat(store.createdWith.get("a").toMap()).isEqualTo(Map.of("position", 7));
        assertThat(store.createdWith.get("b").toMap()).isEmpty();
    }

    @Test
    void aLocalPartitionThatWasOnlyCreatedResumesWithThePartitionersContext() {
        MemoryStore first = new MemoryStore();
        execute(partitionedJob(), first);
        MemoryStore second = new MemoryStore(earlier(
                "work:one",
                Journal.Stage.INTERRUPTED,
                BatchStatus.FAILED,
                first.createdWith.get("work:one").toMap()));

        execute(partitionedJob(), second);

        assertThat(executionOf("work:one", second).getExecutionContext().get("number"))
                .isEqualTo(1);
    }

    @Test
    void aLocalPartitionThatCompletedBeforeAnInterruptionIsAggregatedOnce() {
        Journal.StepVisit one = earlier("work:one", Journal.Stage.ENDED, BatchStatus.COMPLETED, Map.of());
        one.execution().get().setWriteCount(5);
        MemoryStore store = new MemoryStore(one);

        execute(partitionedJob(), store);

        assertThat(executed).containsExactly("work:two");
        assertThat(executionOf("all", store).getWriteCount()).isEqualTo(5);
    }

    @Test
    void aLaterStepWithTheSameWorkerDoesNotAggregateAReplayedPartition() {
        Journal.StepVisit one = earlier("work:one", Journal.Stage.ENDED, BatchStatus.COMPLETED, Map.of());
        one.execution().get().setWriteCount(5);
        MemoryStore store = new MemoryStore(one);

        execute(
                new JobBuilder("job", repository)
                        .start(partitioned("all", "one", "two").build())
                        .next(partitioned("later", "two").build())
                        .build(),
                store);

        assertThat(executionOf("all", store).getWriteCount()).isEqualTo(5);
        assertThat(executionOf("later", store).getWriteCount()).isZero();
    }

    @Test
    void aReplayedLocalPartitionDoesNotStartThoughTheWorkerStepAllowsThat() {
        MemoryStore store = new MemoryStore(earlier("work:one", Journal.Stage.ENDED, BatchStatus.COMPLETED, Map.of()));

        execute(
                new JobBuilder("job", repository)
                        .start(partitioned("all", "one", "two")
                                .step(step("work"))
                                .build())
                        .build(),
                store);

        assertThat(executed).containsExactly("work:two");
    }

    private Job partitionedJob() {
        return new JobBuilder("job", repository)
                .start(partitioned("all", "one", "two").build())
                .build();
    }

    /** The partitions' contexts number them from 1. */
    private PartitionStepBuilder partitioned(String name, String... partitions) {
        Map<String, ExecutionContext> plan = new HashMap<>();
        for (String partition : partitions) {
            plan.put(partition, new ExecutionContext(Map.of("number", plan.size() + 1)));
        }
        return new StepBuilder(name, repository)
                .partitioner("work", size -> plan)
                .step(new StepBuilder("work", repository).tasklet(this::note).build());
    }

    private Step step(String name) {
        return new StepBuilder(name, repository)
                .allowStartIfComplete(true)
                .tasklet(this::note)
                .build();
    }

    private RepeatStatus note(StepContribution contribution, ChunkContext chunk) {
        executed.add(chunk.getStepContext().getStepName());
        return RepeatStatus.FINISHED;
    }

    private static void execute(Job job, MemoryStore store) {
        assertThatCode(() -> store.instrumented(job).execute(store.job)).doesNotThrowAnyException();
        assertThat(store.job.getStatus())
                .as("%s", store.job.getAllFailureExceptions())
                .isEqualTo(BatchStatus.COMPLETED);
    }

    private static StepExecution executionOf(String step, MemoryStore store) {
        return store.job.getStepExecutions().stream()
                .filter(execution -> execution.getStepName().equals(step))
                .findFirst()
                .orElseThrow();
    }

    /** A partition's visit is inside that of the step "all". */
    private static Journal.StepVisit earlier(
            String step, Journal.Stage stage, BatchStatus status, Map<String, Object> context) {
        StepExecution execution =
                new StepExecution(1, step, new JobExecution(1, new JobInstance(1, "job"), new JobParameters()));
        execution.setStatus(status);
        execution.setExitStatus(new ExitStatus(status.name()));
        execution.setExecutionContext(new ExecutionContext(context));
        return new Journal.StepVisit(step, (step.contains(":") ? "all#1/" : "") + step + "#1", stage, () -> execution);
    }
}
