package com.example.closing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.testkit.AutoConfigurePartita;
import dev.partita.testkit.PartitaTester;
import dev.partita.testkit.WorkerLoss;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(properties = "spring.sql.init.mode=always")
@AutoConfigurePartita
class CloseOfBusinessTest {

    private static final LocalDate DATE = LocalDate.of(2026, 3, 31);

    @TempDir
    static Path folder;

    @Autowired
    PartitaTester partita;

    @Autowired
    Job close;

    @DynamicPropertySource
    static void folders(DynamicPropertyRegistry settings) {
        settings.add("bank.inbox", folder::toString);
        settings.add("bank.outbox", folder::toString);
    }

    @Test
    void everyAccountAccruesOnceAlthoughAWorkerFreezes() throws Exception {
        // Account n is left with a balance of 100 n, which earns n cents.
        deliver("advances", 300);
        deliver("repayments", -200);
        JobParameters day =
                new JobParametersBuilder().addLocalDate("date", DATE).toJobParameters();
        WorkerLoss loss = WorkerLoss.afterChunk(2).byFreezing();

        JobExecution execution = partita.run(close, day, loss);

        assertThat(execution.getStatus()).isEqualTo(BatchStatus.COMPLETED);
        assertThat(loss.outcomes()).containsExactly("LOST", "COMPLETED");
        assertThat(loss.writeCounts()).containsExactly(200L, 50L);
        assertThat(Files.readAllLines(folder.resolve("ledger-2026-03-31.csv")))
                .hasSize(1 + 1_000 + 1)
                .doesNotHaveDuplicates()
                .startsWith("HEADER,2026-03-31", "1,0.01", "2,0.02")
                .endsWith("1000,10.00", "TRAILER,1000,5005.00");
    }

    private static void deliver(String kind, int factor) throws IOException {
        List<String> lines = new ArrayList<>(List.of("account,amount"));
        IntStream.rangeClosed(1, 1_000).forEach(n -> lines.add(n + "," + n * factor));
        lines.add("TRAILER,1000," + 500_500 * factor);
        Path file = Files.write(folder.resolve(kind + "-" + DATE + ".csv"), lines);
        Files.createFile(Path.of(file + ".done"));
    }
}
