package dev.partita.manager.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.partition.support.DefaultStepExecutionAggregator;
import org.springframework.batch.core.step.StepExecution;

class CoveredFailuresTest {

    private final StepExecution step = execution(BatchStatus.COMPLETED, 0);
    private final List<StepExecution> stored = List.of(
            execution(BatchStatus.FAILED, 0), execution(BatchStatus.COMPLETED, 5), execution(BatchStatus.FAILED, 2));

    private final Collection<StepExecution> partitions = new AbstractCollection<>() {
        @Override
        public Iterator<StepExecution> iterator() {
            return new CoveredFailures(stored.iterator(), step);
        }

        @Override
        public int size() {
            return stored.size();
        }
    };

    @Test
    void springBatchsAggregatorAddsUpAllPartitionsAndLeavesTheStepCompleted() {
        new DefaultStepExecutionAggregator().aggregate(step, partitions);

        assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(step.getExitStatus()).isEqualTo(ExitStatus.COMPLETED);
        assertThat(step.getWriteCount()).isEqualTo(7);
    }

    @Test
    void anAggregatorSeesEachPartitionsTrueStatus() {
        assertThat(new ArrayList<>(partitions))
                .extracting(StepExecution::getStatus)
                .containsExactly(BatchStatus.FAILED, BatchStatus.COMPLETED, BatchStatus.FAILED);
    }

    @Test
    void anAggregatorThatFailsTheStepForOnePartitionIsObeyed() {
        for (StepExecution partition : partitions) {
            if (partition.getWriteCount() == 0) {
                step.setStatus(BatchStatus.FAILED);
                step.setExitStatus(ExitStatus.FAILED);
            }
        }

        assertThat(step.getStatus()).isEqualTo(BatchStatus.FAILED);
    }

    @Test
    void aVerdictStandsThoughSpringBatchsAggregatorFollowsIt() {
        step.setStatus(BatchStatus.FAILED);

        new DefaultStepExecutionAggregator().aggregate(step, partitions);

        assertThat(step.getStatus()).isEqualTo(BatchStatus.FAILED);
    }

    private static StepExecution execution(BatchStatus status, long written) {
        var execution =
                new StepExecution(1, "step", new JobExecution(1, new JobInstance(1, "job"), new JobParameters()));
        execution.setStatus(status);
        execution.setExitStatus(new ExitStatus(status.name()));
        execution.setWriteCount(written);
        return execution;
    }
}
