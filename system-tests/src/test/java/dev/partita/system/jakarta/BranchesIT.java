package dev.partita.system.jakarta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.api.Decider;
import jakarta.batch.operations.JobOperator;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.StepExecution;
import jakarta.batch.runtime.context.JobContext;
import jakarta.batch.runtime.context.StepContext;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A split with a decision and a stop, through a failure and a failover. */
class BranchesIT {
    private static InProcessCluster cluster;

    private final JobOperator operator = BatchRuntime.getJobOperator();
    private final String tag = TestRun.newTag();

    /** Inserts the step's name and the execution's id, and then passes the gate of that name. */
    public static class Note extends AbstractBatchlet implements Decider {
        @Inject
        JobContext job;

        @Inject
        StepContext step;

        @Inject
        JdbcClient jdbc;

        @Override
        public String process() {
            String tag = BatchRuntime.getJobOperator()
                    .getParameters(job.getExecutionId())
                    .getProperty("tag");
            jdbc.sql("insert into note values (?, ?, ?)")
                    .params(tag, step.getStepName(), job.getExecutionId())
                    .update();
            cluster.gates().pass(tag, step.getStepName(), "manager");
            return "DONE";
        }

        @Override
        public String decide(StepExecution[] steps) {
            return steps[0].getExitStatus();
        }
    }

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster()
                .with("partita.jakarta-batch.locations", "classpath:jakarta/branches.xml")
                .with("partita.transport", "database");
        cluster.startManager();
        cluster.jdbc()
                .sql("create table note (tag text, step text, execution bigint)")
                .update();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aRestartPositionDoesNotPassOverABranchThatHasFailed() {
        cluster.gates().arm(tag, "load", Gates.Action.THROW_ONCE);
        long failed = operator.start("branches", parameters("DONE"));
        awaitEnd(failed, BatchStatus.FAILED);

        long stopped = operator.restart(failed, parameters("DONE"));
        awaitEnd(stopped, BatchStatus.STOPPED);
        awaitEnd(operator.restart(stopped, parameters("DONE")), BatchStatus.COMPLETED);

        assertThat(notes("step")).containsExactlyInAnyOrder("check", "prepare", "load", "publish");
    }

    @Test
    void aFailoverInASplitRepeatsNothingAndKeepsTheExecutionsId() {
        Gates.Gate gate = cluster.gates().arm(tag, "load", Gates.Action.HOLD);
        long execution = operator.start("branches", parameters("never"));
        gate.awaitArrival();

        cluster.jdbc()
                .sql("update partita_run set epoch = epoch + 1 where ended_at is null")
                .update();
        gate.open();

        awaitEnd(execution, BatchStatus.COMPLETED);
        assertThat(notes("step")).containsExactlyInAnyOrder("check", "prepare", "load", "publish");
        assertThat(notes("execution")).containsOnly(Long.toString(execution));
        assertThat(operator.getStepExecutions(execution))
                .hasSize(4)
                .allMatch(step -> step.getBatchStatus() == BatchStatus.COMPLETED);
    }

    private List<String> notes(String column) {
        return cluster.jdbc()
                .sql("select %s from note where tag = ?".formatted(column))
                .param(tag)
                .query(String.class)
                .list();
    }

    private void awaitEnd(long execution, BatchStatus status) {
        await().until(() -> operator.getJobExecution(execution).getExitStatus() != null);
        assertThat(operator.getJobExecution(execution).getBatchStatus()).isEqualTo(status);
    }

    private Properties parameters(String stopOn) {
        Properties parameters = new Properties();
        parameters.putAll(Map.of("tag", tag, "stopOn", stopOn));
        return parameters;
    }
}
