package dev.partita.internal.mapreduce;

import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.step.PartitionSerializer;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.scope.context.ChunkContext;
import org.springframework.batch.core.step.StepContribution;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/** Runs one subtask. Its children or its result are stored in the same fenced transaction as its work. */
record SubtaskTasklet(MapReduce<?> job, PlanTable plans, PartitionTable partitions, PartitionSerializer serializer)
        implements Tasklet {

    @Override
    public RepeatStatus execute(StepContribution contribution, ChunkContext chunk) {
        StepExecution execution = contribution.getStepExecution();
        Claim claim = ((Claim.Holder) execution).claim();
        JobParameters parameters = execution.getJobExecution().getJobParameters();
        SubtaskContext context = new SubtaskContext(execution.getExecutionContext());
        Object subtask = context.subtask(job);
        contribution.incrementReadCount();

        if (job.isLast(context.depth())) {
            Object result = job.map().apply(subtask, parameters);
            if (result != null) {
                context.putResult(claim.name(), result, job.resultType(), serializer.maxContextSize());
            }
            contribution.incrementWriteCount(1);
        } else {
            int depth = context.depth() + 1;
            try (Stream<?> children = job.levels().get(depth).source().apply(subtask, parameters)) {
                serializer.store(
                        claim.settings().workerStep(),
                        children.map(SubtaskContext.partitions(job, depth, claim.name() + ".", context.labels())),
                        batch -> insert(claim.settings().plan(), batch));
            }
        }
        return RepeatStatus.FINISHED;
    }

    private void insert(long plan, List<PartitionTable.Draft> batch) {
        int first = plans.takeNumbers(plan, batch.size()).orElseThrow();
        serializer.checkPlanSize(first - 1L + batch.size());
        partitions.insertInChunk(PartitionIds.of(plan, first), batch);
    }
}
