package com.example.closing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.testkit.AutoConfigurePartita;
import dev.partita.testkit.PartitaTester;
import dev.partita.testkit.WorkerLoss;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;

@SpringBootTest(properties = "spring.sql.init.mode=always")
@AutoConfigurePartita
class CloseOfBusinessTest {

    record Totals(long loans, BigDecimal interest) {}

    @Autowired
    PartitaTester partita;

    @Autowired
    Job closeOfBusiness;

    @Autowired
    JdbcClient jdbc;

    @Test
    void everyLoanAccruesOnceAlthoughAWorkerIsLost() throws Exception {
        JobParameters day = new JobParametersBuilder()
                .addLocalDate("day", LocalDate.of(2026, 3, 31))
                .toJobParameters();
        WorkerLoss loss = WorkerLoss.afterChunk(2);

        JobExecution execution = partita.run(closeOfBusiness, day, loss);

        assertThat(execution.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(loss.outcomes()).containsExactly("LOST", "COMPLETED");
        assertThat(loss.writeCounts()).containsExactly(200L, 50L);
        assertThat(jdbc.sql("select * from closed_day").query(Totals.class).single())
                .isEqualTo(new Totals(1_000, new BigDecimal("5005.00")));
    }
}
