package dev.partita.system.rehearsal;

import dev.partita.Partita;
import dev.partita.PartitionAttempt;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * The job {@code flowRehearsal}. It has the rows and gates of {@code chunkRehearsal}, but its worker step is a flow: a
 * tasklet writes item 0, and a chunk step the rest.
 *
 * <p>It ends exact only if a resumed flow gets back all that it stored: the first step's status, exit code and counts, the
 * second step's position, and the job's context.
 */
@AutoConfiguration
@ConditionalOnBooleanProperty(FlowRehearsalAutoConfiguration.SWITCH)
public class FlowRehearsalAutoConfiguration {

    public static final String SWITCH = "rehearsal.flow";

    private static final String HEAD = "head";
    private static final String TAIL = "tail";
    private static final String HEAD_WRITTEN = "HEAD_WRITTEN";

    @Bean
    Job flowRehearsal(Partita partita, JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        Step work = RehearsalAutoConfiguration.partitioned(partita, "flowWorker", stage)
                .build();
        return RehearsalAutoConfiguration.job("flowRehearsal", work, 1, repository, transactions, stage);
    }

    @Bean
    Step flowWorker(
            JobRepository repository,
            PlatformTransactionManager transactions,
            Stage stage,
            ItemStreamReader<Integer> rehearsalItems) {
        Tasklet writeFirstItem = (contribution, chunk) -> {
            stage.write(List.of(0));
            contribution.incrementWriteCount(1);
            return RepeatStatus.FINISHED;
        };
        Step head = new StepBuilder(HEAD, repository)
                .allowStartIfComplete(true)
                .listener(new InnerStepListener(HEAD_WRITTEN))
                .tasklet(writeFirstItem, transactions)
                .build();
        Step tail = new StepBuilder(TAIL, repository)
                .listener(new InnerStepListener(ExitStatus.COMPLETED.getExitCode()))
                .<Integer, Integer>chunk(RehearsalAutoConfiguration.CHUNK)
                .transactionManager(transactions)
                .reader(rehearsalItems)
                .processor(item -> item == 0 ? null : item)
                .writer(chunk -> stage.write(chunk.getItems()))
                .build();
        Flow flow = new FlowBuilder<Flow>("headAndTail")
                .start(head)
                .on(HEAD_WRITTEN)
                .to(tail)
                .from(head)
                .on("*")
                .fail()
                .build();
        return new StepBuilder("flowWorker", repository)
                .listener(new FlowListener())
                .flow(flow)
                .build();
    }

    /** Tells an inner step its partition, and puts the number of items that it wrote into the job's context. */
    private record InnerStepListener(String exitCode) implements StepExecutionListener {

        @Override
        public void beforeStep(StepExecution step) {
            String number = PartitionAttempt.current().partitionName().substring("p".length());
            step.getExecutionContext().putInt(Stage.PARTITION, Integer.parseInt(number));
        }

        @Override
        public @Nullable ExitStatus afterStep(StepExecution step) {
            if (step.getStatus() != BatchStatus.COMPLETED) {
                return null;
            }
            long written = step.getExecutionContext().getLong(Stage.WRITTEN, 0);
            step.getJobExecution().getExecutionContext().putLong(step.getStepName(), written);
            return new ExitStatus(exitCode);
        }
    }

    /** Adds up the inner steps' numbers, for the aggregator. */
    private static final class FlowListener implements StepExecutionListener {

        @Override
        public @Nullable ExitStatus afterStep(StepExecution step) {
            ExecutionContext job = step.getJobExecution().getExecutionContext();
            step.getExecutionContext().putLong(Stage.WRITTEN, job.getLong(HEAD, 0) + job.getLong(TAIL, 0));
            return null;
        }
    }
}
