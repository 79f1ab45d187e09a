package dev.partita.system.jakarta;

import dev.partita.jakarta.PartitionMappers;
import dev.partita.system.support.JobParts;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlan;
import jakarta.batch.api.partition.PartitionPlanImpl;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.step.Step;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** An artifact that is a bean, and a job in Java that a mapper plans. */
@Import(JobParts.class)
class ProbeJobs {

    @Bean
    Probes.ProbeBatchlet probeBatchlet() {
        return new Probes.ProbeBatchlet();
    }

    @Bean
    Job mapped(JobParts parts) {
        PartitionMapper mapper = () -> {
            PartitionPlan plan = new PartitionPlanImpl();
            plan.setPartitions(3);
            plan.setThreads(1);
            plan.setPartitionProperties(Probes.numbered(3));
            return plan;
        };
        return parts.job(
                "mapped",
                PartitionMappers.partitionBy(parts.partita().step("mapped"), "mappedWorker", mapper)
                        .build());
    }

    @Bean
    Step mappedWorker(JobParts parts) {
        return parts.tasklet(
                "mappedWorker",
                () -> Probes.script(JobParts.tag())
                        .events
                        .add(JobParts.step().getExecutionContext().getString("number")));
    }
}
