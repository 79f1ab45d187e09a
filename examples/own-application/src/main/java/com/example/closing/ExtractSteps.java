package com.example.closing;

import com.example.closing.Account.Accrual;
import dev.partita.Partita;
import dev.partita.PartitionAttempt;
import dev.partita.partitioners.IdRangePartitioner;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.FileSystemResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Writes the day's accruals in parts, and merges those into the extract for the general ledger. The step that accrues
 * does not write the parts, because a step that writes a file cannot rerun its rejects.
 */
@Configuration
class ExtractSteps {

    private final Path outbox;

    ExtractSteps(@Value("${bank.outbox}") String outbox) {
        this.outbox = Path.of(outbox);
    }

    @Bean
    Step writeParts(Partita partita, DataSource dataSource) {
        return partita.step("writeParts")
                .partitioner("writePart", new IdRangePartitioner(dataSource, "account", "id"))
                .gridSize(4)
                .build();
    }

    @Bean
    Step writePart(
            JobRepository repository,
            PlatformTransactionManager transactions,
            JdbcPagingItemReader<Accrual> accrualsInRange,
            FlatFileItemWriter<Accrual> part) {
        return new StepBuilder("writePart", repository)
                .<Accrual, Accrual>chunk(100)
                .transactionManager(transactions)
                .reader(accrualsInRange)
                .writer(part)
                .build();
    }

    @Bean
    @StepScope
    JdbcPagingItemReader<Accrual> accrualsInRange(
            DataSource dataSource,
            @Value("#{jobParameters['date']}") LocalDate date,
            @Value("#{stepExecutionContext['minValue']}") long first,
            @Value("#{stepExecutionContext['maxValue']}") long last)
            throws Exception {
        return new JdbcPagingItemReaderBuilder<Accrual>()
                .name("accrualsInRange")
                .dataSource(dataSource)
                .selectClause("day, account, balance, interest")
                .fromClause("accrual")
                .whereClause("day = :date and account between :first and :last")
                .parameterValues(Map.of("date", date, "first", first, "last", last))
                .sortKeys(Map.of("account", Order.ASCENDING))
                .pageSize(100)
                .dataRowMapper(Accrual.class)
                .build();
    }

    @Bean
    @StepScope
    FlatFileItemWriter<Accrual> part(@Value("#{jobParameters['date']}") LocalDate date) {
        String name = date + "-" + PartitionAttempt.current().partitionName() + ".csv";
        return new FlatFileItemWriterBuilder<Accrual>()
                .name("part")
                .resource(new FileSystemResource(outbox.resolve("parts").resolve(name)))
                .lineAggregator(accrual -> accrual.account() + "," + accrual.interest())
                .build();
    }

    @Bean
    Step extract(Partita partita, JdbcClient jdbc) {
        return partita.merge("extract")
                .filesOf("writeParts")
                .to(parameters -> outbox.resolve("ledger-" + Day.of(parameters) + ".csv"))
                .total("interest", line -> new BigDecimal(line.split(",", -1)[1]))
                .check(
                        "it has the day's accruals",
                        totals -> jdbc.sql(
                                        "select count(*) = ? and coalesce(sum(interest), 0) = ? from accrual where day = ?")
                                .params(totals.lines(), totals.sum("interest"), Day.of(totals.parameters()))
                                .query(Boolean.class)
                                .single())
                .header(totals -> "HEADER," + Day.of(totals.parameters()))
                .trailer(totals -> "TRAILER," + totals.lines() + ","
                        + totals.sum("interest").toPlainString())
                .build();
    }
}
