package dev.partita.system.rehearsal;

import dev.partita.Partita;
import java.util.List;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * The job {@code roundsRehearsal}: a partitioned step, a tasklet that ends the round, and a decider that counts the rounds
 * in the database, three times over. Partition P writes one row in round R, and then passes the gate {@code round-P-R}.
 */
@AutoConfiguration
@ConditionalOnProperty("rehearsal.gates")
public class RoundsRehearsalAutoConfiguration {

    public static final int ROUNDS = 3;

    @Bean
    Job roundsRehearsal(
            Partita partita, JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        Step work = RehearsalAutoConfiguration.partitioned(partita, "roundWorker", stage)
                .build();
        Tasklet endRound = (contribution, chunk) -> {
            String tag = Rehearsal.current().tag();
            stage.insert(tag + ":rounds", 0, List.of(roundsEnded(stage, tag)));
            return RepeatStatus.FINISHED;
        };
        JobExecutionDecider again = (job, step) ->
                new FlowExecutionStatus(roundsEnded(stage, Rehearsal.of(job).tag()) < ROUNDS ? "AGAIN" : "DONE");
        return new JobBuilder("roundsRehearsal", repository)
                .validator(Rehearsal.PARAMETERS)
                .flow(work)
                .next(new StepBuilder("endRound", repository)
                        .tasklet(endRound, transactions)
                        .build())
                .next(again)
                .on("AGAIN")
                .to(work)
                .from(again)
                .on("DONE")
                .end()
                .end()
                .build();
    }

    @Bean
    Step roundWorker(JobRepository repository, PlatformTransactionManager transactions, Stage stage) {
        Tasklet writeRound = (contribution, chunk) -> {
            int round = roundsEnded(stage, Rehearsal.current().tag());
            stage.write(List.of(round));
            stage.passInPartition("round", round);
            return RepeatStatus.FINISHED;
        };
        return new StepBuilder("roundWorker", repository)
                .tasklet(writeRound, transactions)
                .build();
    }

    private static int roundsEnded(Stage stage, String tag) {
        return (int) Audit.of(stage.jdbc(), tag + ":rounds", 0).rows();
    }
}
