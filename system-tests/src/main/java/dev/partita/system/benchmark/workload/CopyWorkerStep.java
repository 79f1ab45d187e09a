package dev.partita.system.benchmark.workload;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;

/** The chunk step that both systems run: it copies a range of {@code copy_source} to {@code copy_target}. */
@Configuration(proxyBeanMethods = false)
public final class CopyWorkerStep {

    public static final String NAME = "copyWorker";
    public static final int CHUNK = 100;

    record Row(long id, String name, BigDecimal amount) {}

    /** Cuts the ids from 0 to the job parameter {@code rows} into {@code partitions} ranges. */
    public static Partitioner ranges() {
        return gridSize -> {
            long rows = Parameters.number("rows");
            long partitions = Parameters.number("partitions");
            Map<String, ExecutionContext> ranges = new LinkedHashMap<>();
            for (int number = 0; number < partitions; number++) {
                ExecutionContext range = new ExecutionContext();
                range.putLong("from", rows * number / partitions);
                range.putLong("to", rows * (number + 1) / partitions);
                ranges.put("partition" + number, range);
            }
            return ranges;
        };
    }

    @Bean(NAME)
    Step copyWorker(
            JobRepository repository,
            PlatformTransactionManager transactions,
            DataSource dataSource,
            JdbcPagingItemReader<Row> copyReader) {
        return new StepBuilder(NAME, repository)
                .<Row, Row>chunk(CHUNK)
                .transactionManager(transactions)
                .reader(copyReader)
                .writer(new JdbcBatchItemWriterBuilder<Row>()
                        .dataSource(dataSource)
                        .sql("insert into copy_target values (?, ?, ?)")
                        .itemPreparedStatementSetter((row, insert) -> {
                            insert.setLong(1, row.id());
                            insert.setString(2, row.name());
                            insert.setBigDecimal(3, row.amount());
                        })
                        .build())
                .build();
    }

    @Bean
    @StepScope
    JdbcPagingItemReader<Row> copyReader(
            DataSource dataSource,
            @Value("#{stepExecutionContext['from']}") long from,
            @Value("#{stepExecutionContext['to']}") long to)
            throws Exception {
        return new JdbcPagingItemReaderBuilder<Row>()
                .name("copyReader")
                .dataSource(dataSource)
                .selectClause("id, name, amount")
                .fromClause("copy_source")
                .whereClause("id >= :from and id < :to")
                .parameterValues(Map.of("from", from, "to", to))
                .sortKeys(Map.of("id", Order.ASCENDING))
                .pageSize(CHUNK)
                .rowMapper((row, number) -> new Row(row.getLong(1), row.getString(2), row.getBigDecimal(3)))
                .build();
    }
}
