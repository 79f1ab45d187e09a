package dev.partita.system.launch;

import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.JobParts;
import java.nio.file.Path;
import java.util.UUID;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.FlowBuilder;
import org.springframework.batch.core.job.flow.Flow;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

/** The jobs of {@link NestedJobsIT}. Each writes {@link #ROWS} rows: one on a manager, two in partitions, and a last. */
record NestedJobs(
        JobParts parts, @Value("${rehearsal.gates}") String gates) {

    static final int ROWS = 4;

    /** Its child is no bean, and gets new parameters at every launch, so a second launch would double the rows. */
    @Bean
    Job parent(JobOperator operator) {
        Step child = parts.builder("child")
                .listener(gateAfter("child"))
                .job(parts.job("child", first(), partitioned()))
                .operator(operator)
                .parametersExtractor((job, step) -> new JobParametersBuilder()
                        .addString("tag", JobParts.tag())
                        .addString("unique", UUID.randomUUID().toString())
                        .toJobParameters())
                .build();
        return parts.job("parent", child, last());
    }

    @Bean
    Job grouped() {
        Flow flow = new FlowBuilder<Flow>("group")
                .start(first())
                .next(partitioned())
                .build();
        return parts.job("grouped", parts.builder("group").flow(flow).build(), last());
    }

    @Bean
    Step nestedWork() {
        return parts.tasklet("nestedWork", () -> {
            parts.write(JobParts.number(), 0);
            pass("partition-" + JobParts.number());
        });
    }

    private Step partitioned() {
        return parts.over("nestedWork", 2).build();
    }

    private Step first() {
        return parts.builder("first")
                .listener(gateAfter("first"))
                .tasklet(parts.once(() -> parts.write(2, 0)), parts.transactions())
                .build();
    }

    private Step last() {
        return parts.tasklet("last", () -> parts.write(3, 0));
    }

    private StepExecutionListener gateAfter(String name) {
        return new StepExecutionListener() {
            @Override
            public ExitStatus afterStep(StepExecution step) {
                pass("after-" + name);
                return null;
            }
        };
    }

    private void pass(String point) {
        new Gates(Path.of(gates)).pass(JobParts.tag(), point, "node");
    }
}
