package com.example.closing;

import com.example.closing.Loan.Accrual;
import java.time.LocalDate;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;

/** What a worker does with one range of loans. This is plain Spring Batch. */
@Configuration
class WorkerConfiguration {

    private static final int CHUNK = 100;

    @Bean
    Step accrueLoans(
            JobRepository repository,
            PlatformTransactionManager transactions,
            JdbcPagingItemReader<Loan> loansInRange,
            ItemProcessor<Loan, Accrual> interest,
            ItemWriter<Accrual> accruals) {
        return new StepBuilder("accrueLoans", repository)
                .<Loan, Accrual>chunk(CHUNK)
                .transactionManager(transactions)
                .reader(loansInRange)
                .processor(interest)
                .writer(accruals)
                .build();
    }

    @Bean
    @StepScope
    JdbcPagingItemReader<Loan> loansInRange(
            DataSource dataSource,
            @Value("#{stepExecutionContext['minValue']}") long first,
            @Value("#{stepExecutionContext['maxValue']}") long last)
            throws Exception {
        return new JdbcPagingItemReaderBuilder<Loan>()
                .name("loansInRange")
                .dataSource(dataSource)
                .selectClause("id, principal, yearly_rate")
                .fromClause("loan")
                .whereClause("id between :first and :last")
                .parameterValues(Map.of("first", first, "last", last))
                .sortKeys(Map.of("id", Order.ASCENDING))
                .pageSize(CHUNK)
                .dataRowMapper(Loan.class)
                .build();
    }

    @Bean
    @StepScope
    ItemProcessor<Loan, Accrual> interest(@Value("#{jobParameters['day']}") LocalDate day) {
        return loan -> loan.accrue(day);
    }

    @Bean
    JdbcBatchItemWriter<Accrual> accruals(DataSource dataSource) {
        return new JdbcBatchItemWriterBuilder<Accrual>()
                .dataSource(dataSource)
                .sql("insert into accrual (loan_id, day, amount) values (:loanId, :day, :amount)")
                .beanMapped()
                .build();
    }
}
