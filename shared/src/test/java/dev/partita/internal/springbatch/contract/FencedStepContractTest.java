package dev.partita.internal.springbatch.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.model.Reject;
import dev.partita.internal.springbatch.flow.FlowInstrumenter;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import dev.partita.internal.springbatch.step.StepMarks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** Partita can take apart, and run, the steps of this version of Spring Batch. */
class FencedStepContractTest {

    private static final List<String> ALL_ROWS = List.of(
            "item 1",
            "unread 2",
            "unwritten 3",
            "item 5",
            "unprocessed 6",
            "item 7",
            "unwritten 8",
            "item 9",
            "item 10",
            "unwritten 12");

    private final JobRepository repository = Repositories.wrapped(new ResourcelessJobRepository());
    private final MemoryStore store = new MemoryStore();

    @ParameterizedTest
    @EnumSource
    void aStepThatLosesAnyOneCommitResumesToTheSameRowsAndCounts(NumberCopy.Builder builder) throws Exception {
        NumberCopy whole = new NumberCopy();
        StepExecution expected = store.execute(whole.step(builder, repository));
        assertThat(whole.rows).containsExactlyInAnyOrderElementsOf(ALL_ROWS);
        assertThat(store.commits).as("commits, with those of the scans").isGreaterThan(5);

        for (int commit = 1; commit <= store.commits; commit++) {
            NumberCopy copy = new NumberCopy();
            MemoryStore node = new MemoryStore();
            node.lostAtCommit = commit;
            Step step = copy.step(builder, repository);
            assertThat(node.execute(step).getStatus()).isNotEqualTo(BatchStatus.COMPLETED);

            StepExecution resumed = node.execute(step);

            assertThat(resumed.getStatus()).isEqualTo(BatchStatus.COMPLETED);
            assertThat(copy.rows)
                    .as("rows after losing commit %d", commit)
                    .containsExactlyInAnyOrderElementsOf(ALL_ROWS);
            assertThat(itemCounts(resumed))
                    .as("counts after losing commit %d", commit)
                    .isEqualTo(itemCounts(expected));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aChunkStepThatHasFinishedReadsNothingMore(NumberCopy.Builder builder) throws Exception {
        store.execute(new NumberCopy().step(builder, repository));
        assertThat(store.context.containsKey(StepMarks.FINISHED)).isTrue();

        NumberCopy again = new NumberCopy();
        StepExecution execution = store.execute(again.step(builder, repository));

        assertThat(execution.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(again.reads).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aScansProgressReplacesSpringBatchsOwnOffset(NumberCopy.Builder builder) throws Exception {
        Set<String> stockKeys = new HashSet<>();
        JobRepository stock = Repositories.observed(call -> {
            if (call.getMethod().getName().equals("updateExecutionContext")
                    && call.getArguments()[0] instanceof StepExecution step) {
                stockKeys.addAll(step.getExecutionContext().toMap().keySet());
            }
        });
        Repositories.execute(new NumberCopy().step(builder, stock), stock);
        store.lostAtCommit = 2;

        store.execute(new NumberCopy().step(builder, repository));

        assertThat(store.context.remove("partita.scan"))
                .as("a scan is under way")
                .isNotNull();
        assertThat(stockKeys).anyMatch(key -> key.matches("(?i).*offset"));
        assertThat(store.context.toMap().keySet())
                .filteredOn(key -> !key.startsWith("partita.rejects"))
                .isSubsetOf(stockKeys)
                .noneMatch(key -> key.matches("(?i).*offset"));
    }

    @ParameterizedTest
    @EnumSource
    void rejectsAreRecordedOnceAndRerunOnceWhicheverCommitIsLost(NumberCopy.Builder builder) throws Exception {
        for (int commit = 1; commit <= 3; commit++) {
            MemoryStore node = new MemoryStore();
            NumberCopy copy = new NumberCopy();
            copy.mended.add(2);
            node.context = completeAfterLosing(commit + 1, node, copy, builder).getExecutionContext();
            assertThat(node.rejects.values()).extracting(Reject::key).containsExactlyInAnyOrder("3", "6", "8", "12");

            node.context.remove(StepMarks.FINISHED);
            node.rejects.replaceAll((number, reject) -> reject.with(Reject.Status.RERUNNING, null));
            copy.mended.addAll(List.of(3, 6, 12));
            completeAfterLosing(commit, node, copy, builder);

            assertThat(node.rejects.values())
                    .extracting(reject -> reject.key() + " " + reject.status())
                    .containsExactlyInAnyOrder("3 RESOLVED", "6 RESOLVED", "8 REJECTED", "12 RESOLVED");
            assertThat(copy.rows)
                    .filteredOn(row -> row.startsWith("item"))
                    .map(row -> Integer.valueOf(row.substring(5)))
                    .containsExactlyInAnyOrder(1, 2, 3, 5, 6, 7, 9, 10, 12);
        }
    }

    private StepExecution completeAfterLosing(int commit, MemoryStore node, NumberCopy copy, NumberCopy.Builder builder)
            throws Exception {
        node.lostAtCommit = node.commits + commit;
        assertThat(node.execute(copy.step(builder, repository)).getStatus()).isEqualTo(BatchStatus.FAILED);
        StepExecution resumed = node.execute(copy.step(builder, repository));
        assertThat(resumed.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        return resumed;
    }

    @Test
    void aTaskletThatHasFinishedIsNotCalledAgain() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        Step step = new StepBuilder("once", repository)
                .tasklet((contribution, chunk) -> RepeatStatus.continueIf(calls.incrementAndGet() < 2))
                .build();

        store.execute(step);

        assertThat(store.execute(step).getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(calls).hasValue(2);
    }

    @Test
    void aKeyThatBeforeStepMakesUpOutlivesAFailureBeforeTheFirstCommit() throws Exception {
        List<Object> keys = new ArrayList<>();
        Step step = new StepBuilder("pay", repository)
                .listener(new StepExecutionListener() {
                    @Override
                    public void beforeStep(StepExecution execution) {
                        if (!execution.getExecutionContext().containsKey("key")) {
                            execution.getExecutionContext().putInt("key", keys.size());
                        }
                    }
                })
                .tasklet((contribution, chunk) -> {
                    keys.add(chunk.getStepContext().getStepExecutionContext().get("key"));
                    throw new IllegalStateException("The answer was lost");
                })
                .build();

        store.execute(step);
        store.execute(step);

        assertThat(keys).containsExactly(0, 0);
    }

    @Test
    void aChunkStepWhoseThreadIsInterruptedDoesNotComplete() throws Exception {
        Step step = new StepBuilder("endless", repository)
                .<Integer, Integer>chunk(1)
                .reader(() -> 1)
                .writer(chunk -> Thread.currentThread().interrupt())
                .build();
        try {
            assertThat(store.execute(step).getStatus()).isEqualTo(BatchStatus.STOPPED);
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    @SuppressWarnings({"deprecation", "removal"})
    void aWriterThatWritesAfterTheCommitIsRefused() throws Exception {
        var writer = new org.springframework.batch.integration.chunk.ChunkTaskExecutorItemWriter<Integer>(
                (chunk, contribution) -> {}, Runnable::run);
        Step step = new StepBuilder("late", repository)
                .<Integer, Integer>chunk(1)
                .reader(() -> null)
                .writer(writer)
                .build();

        assertThat(store.execute(step).getExitStatus().getExitDescription()).contains("Step 'late' is refused");
    }

    private static List<Long> itemCounts(StepExecution step) {
        return List.of(step.getReadCount(), step.getWriteCount(), step.getFilterCount(), step.getSkipCount());
    }

    @Test
    void twoStepsThatTheApplicationTakesToBeEqualEachDoTheirOwnWork() throws Exception {
        List<String> calls = new ArrayList<>();
        FlowInstrumenter flows = store.flows();

        for (String work : List.of("first", "second")) {
            Step step = new EqualByName(() -> calls.add(work));
            flows.run(step, new FencedStepExecution(1, step.getName(), store.job, null));
        }

        assertThat(calls).containsExactly("first", "second");
    }

    private record EqualByName(Runnable work) implements Step {

        @Override
        public String getName() {
            return "post";
        }

        @Override
        public void execute(StepExecution execution) {
            work.run();
            execution.setStatus(BatchStatus.COMPLETED);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof EqualByName;
        }

        @Override
        public int hashCode() {
            return getName().hashCode();
        }
    }
}
