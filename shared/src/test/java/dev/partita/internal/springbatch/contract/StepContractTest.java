package dev.partita.internal.springbatch.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.springbatch.ContextKeys;
import dev.partita.internal.springbatch.step.FencedStepExecution;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.job.JobStep;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.core.retry.RetryListener;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.Retryable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** What Partita assumes of the order of a step's calls and of its context keys. No step here is instrumented. */
class StepContractTest {

    private final List<String> events = new ArrayList<>();
    private final JobRepository repository = Repositories.observed(call -> {
        if (call.getMethod().getName().equals("update") && call.getArguments()[0] instanceof StepExecution step) {
            events.add(step.getEndTime() == null ? "store" : "store end");
        }
    });
    private final StepBuilder builder = new StepBuilder("step", repository);
    private final ResourcelessTransactionManager transactions = new ResourcelessTransactionManager() {
        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
            events.add("begin");
            super.doBegin(transaction, definition);
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            events.add("commit");
        }
    };
    private final ItemStream stream = new ItemStream() {
        @Override
        public void open(ExecutionContext context) {
            events.add("open");
        }

        @Override
        public void update(ExecutionContext context) {
            events.add("update streams");
        }

        @Override
        public void close() {
            events.add("close");
        }
    };
    private final StepExecutionListener failingListener = new StepExecutionListener() {
        @Override
        public ExitStatus afterStep(StepExecution execution) {
            events.add("afterStep");
            throw new IllegalStateException("The listener fails");
        }
    };

    @Test
    void aChunkStepUpdatesItsStreamsAndThenTheRepositoryBeforeEachCommit() throws Exception {
        Repositories.execute(
                builder
                        .<Integer, Integer>chunk(2)
                        .transactionManager(transactions)
                        .reader(new ListItemReader<>(List.of(1)))
                        .writer(chunk -> events.add("write"))
                        .stream(stream)
                        .build(),
                repository);

        assertThat(events)
                .startsWith("store", "open", "begin", "write", "update streams", "store", "commit", "store end");
    }

    @Test
    void aTaskletStepAlsoUpdatesItsStreamsBeforeItsFirstTransaction() throws Exception {
        Repositories.execute(
                builder.tasklet((contribution, chunk) -> null, transactions).stream(stream)
                        .build(),
                repository);

        assertThat(events)
                .startsWith(
                        "store", "open", "update streams", "begin", "update streams", "store", "commit", "store end");
    }

    @Test
    void aStepStoresItsEndBeforeAndAfterItsListenersAndIgnoresTheirFailure() throws Exception {
        StepExecution execution = Repositories.execute(
                builder.tasklet((contribution, chunk) -> null).stream(stream)
                        .listener(failingListener)
                        .build(),
                repository);

        assertThat(events).endsWith("store end", "afterStep", "store end", "close");
        assertThat(execution.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    }

    @Test
    void aStepThatFailsReturnsNormally() throws Exception {
        Step step = builder.tasklet((contribution, chunk) -> {
                    throw new IllegalStateException("The tasklet fails");
                })
                .build();

        assertThat(Repositories.execute(step, repository).getStatus()).isEqualTo(BatchStatus.FAILED);
    }

    @Test
    void aChunkStepRetriesAWriteInTheSameTransactionAndTellsItsRetryListenersFirst() throws Exception {
        Step step = builder.<Integer, Integer>chunk(2)
                .transactionManager(transactions)
                .reader(new ListItemReader<>(List.of(1)))
                .writer(chunk -> {
                    events.add("write");
                    if (!events.contains("retry")) {
                        throw new IllegalStateException("The first write fails");
                    }
                })
                .faultTolerant()
                .retryPolicy(
                        RetryPolicy.builder().maxRetries(1).delay(Duration.ZERO).build())
                .retryListener(new RetryListener() {
                    @Override
                    public void beforeRetry(RetryPolicy policy, Retryable<?> retryable) {
                        events.add("retry");
                    }
                })
                .build();

        Repositories.execute(step, repository);

        assertThat(events).containsSequence("begin", "write", "retry", "write", "store", "commit");
    }

    @Test
    void aChunkStepCallsSkipListenersInTransactionsThatRollBack() throws Exception {
        NumberCopy copy = new NumberCopy();

        StepExecution execution = Repositories.execute(copy.step(NumberCopy.Builder.CURRENT, repository), repository);

        assertThat(execution.getWriteSkipCount()).isEqualTo(3);
        assertThat(copy.rows).contains("item 1").noneMatch(row -> row.startsWith("unwritten"));
    }

    @Test
    void aStepWritesOnlyTheKnownNotesInItsContext() throws Exception {
        StepExecution execution = Repositories.execute(
                builder.tasklet((contribution, chunk) -> null).build(), repository);

        assertThat(execution.getExecutionContext().toMap()).containsOnlyKeys(ContextKeys.NOTES);
    }

    @Test
    void aFlowNotesThatAStepHasReturned() throws Exception {
        JobExecution job = Repositories.newJobExecution(repository);

        new JobBuilder("job", repository)
                .start(builder.tasklet((contribution, chunk) -> null).build())
                .build()
                .execute(job);

        assertThat(job.getStepExecutions()).singleElement().matches(ContextKeys::hasReturned);
    }

    @Test
    void aJobStepNotesItsTypeBeforeItLaunches() throws Exception {
        JobStep step = new JobStep(repository);
        step.setName("parent");
        step.setJobParametersExtractor((job, execution) -> {
            throw new IllegalStateException("Nothing is launched");
        });

        assertThat(Repositories.execute(step, repository)).matches(ContextKeys::isJobStep);
    }

    @Test
    void stepScopeIsSharedByEqualExecutionsButNotByThoseOfDifferentStores() {
        MemoryStore node = new MemoryStore();
        StepContext first = StepSynchronizationManager.register(new FencedStepExecution(1, "step", node.job, null));
        try {
            assertThat(scopeOf(new FencedStepExecution(1, "step", node.job, null)))
                    .isSameAs(first);
            assertThat(scopeOf(new FencedStepExecution(1, "step", new MemoryStore().job, null)))
                    .isNotSameAs(first);
        } finally {
            StepSynchronizationManager.close();
        }
    }

    private static StepContext scopeOf(StepExecution execution) {
        try {
            return StepSynchronizationManager.register(execution);
        } finally {
            StepSynchronizationManager.close();
        }
    }
}
