package com.example.closing;

import com.example.closing.Account.Accrual;
import com.example.closing.Account.NoRateException;
import dev.partita.BusinessCalendar;
import dev.partita.Partita;
import dev.partita.partitioners.IdRangePartitioner;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.Order;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** Accrues each account's interest, and reconciles the accruals with the movements. */
@Configuration
class InterestSteps {

    @Bean
    Step accrueInterest(Partita partita, DataSource dataSource) {
        return partita.step("accrueInterest")
                .partitioner("accrueRange", new IdRangePartitioner(dataSource, "account", "id"))
                .gridSize(4)
                .build();
    }

    /** A skipped account is listed as a reject of the run. */
    @Bean
    Step accrueRange(
            JobRepository repository,
            PlatformTransactionManager transactions,
            JdbcPagingItemReader<Account> accountsInRange,
            ItemProcessor<Account, Accrual> interest,
            ItemWriter<Accrual> accruals) {
        return new StepBuilder("accrueRange", repository)
                .<Account, Accrual>chunk(100)
                .transactionManager(transactions)
                .reader(accountsInRange)
                .processor(interest)
                .writer(accruals)
                .faultTolerant()
                .skip(NoRateException.class)
                .skipLimit(10)
                .build();
    }

    @Bean
    @StepScope
    JdbcPagingItemReader<Account> accountsInRange(
            DataSource dataSource,
            @Value("#{jobParameters['date']}") LocalDate date,
            @Value("#{stepExecutionContext['minValue']}") long first,
            @Value("#{stepExecutionContext['maxValue']}") long last)
            throws Exception {
        return new JdbcPagingItemReaderBuilder<Account>()
                .name("accountsInRange")
                .dataSource(dataSource)
                .selectClause("id, sum(amount) as balance, rate")
                .fromClause("account join movement on movement.account = id")
                .whereClause("id between :first and :last and day <= :date")
                .groupClause("id")
                .parameterValues(Map.of("date", date, "first", first, "last", last))
                .sortKeys(Map.of("id", Order.ASCENDING))
                .pageSize(100)
                .dataRowMapper(Account.class)
                .build();
    }

    @Bean
    @StepScope
    ItemProcessor<Account, Accrual> interest(
            BusinessCalendar weekdays, @Value("#{jobParameters['date']}") LocalDate date) {
        LocalDate next = date.plusDays(1)
                .datesUntil(date.plusMonths(1))
                .filter(weekdays::isBusinessDay)
                .findFirst()
                .orElseThrow();
        return account -> account.accrue(date, next);
    }

    @Bean
    JdbcBatchItemWriter<Accrual> accruals(DataSource dataSource) {
        return new JdbcBatchItemWriterBuilder<Accrual>()
                .dataSource(dataSource)
                .sql(
                        "insert into accrual (day, account, balance, interest) values (:day, :account, :balance, :interest)")
                .beanMapped()
                .build();
    }

    /** Holds back the extract, and so the later days, while an account is rejected or unknown. */
    @Bean
    Step reconcile(JobRepository repository, PlatformTransactionManager transactions, Tasklet reconciliation) {
        return new StepBuilder("reconcile", repository)
                .tasklet(reconciliation, transactions)
                .build();
    }

    @Bean
    @StepScope
    Tasklet reconciliation(JdbcClient jdbc, @Value("#{jobParameters['date']}") LocalDate date) {
        return (contribution, chunk) -> {
            List<Long> accounts =
                    jdbc.sql("""
                    select account
                    from (select account, sum(amount) as moved from movement where day <= :date group by account) movements
                    full join (select account, sum(balance) as accrued from accrual where day = :date group by account) accruals
                    using (account)
                    where moved is distinct from accrued order by account limit 10
                    """).param("date", date).query(Long.class).list();
            if (!accounts.isEmpty()) {
                throw new IllegalStateException("Interest has not accrued on the balance of the accounts " + accounts);
            }
            return RepeatStatus.FINISHED;
        };
    }
}
