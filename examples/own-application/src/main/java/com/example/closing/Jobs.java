package com.example.closing;

import dev.partita.BusinessCalendar;
import dev.partita.RunRules;
import java.time.LocalDate;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** The two jobs, and the days on which they run. */
@Configuration
class Jobs {

    @Bean
    BusinessCalendar weekdays() {
        return day -> day.getDayOfWeek().getValue() <= 5;
    }

    @Bean
    BusinessCalendar monthEnds(BusinessCalendar weekdays) {
        return weekdays.lastOfEachMonth();
    }

    /** The days run in order, because a balance includes the movements of all earlier days. */
    @Bean
    RunRules closeRules() {
        return RunRules.of("close").day("date", "weekdays");
    }

    @Bean
    Job close(
            JobRepository repository,
            Step awaitAdvances,
            Step loadAdvances,
            Step awaitRepayments,
            Step loadRepayments,
            Step accrueInterest,
            Step reconcile,
            Step writeParts,
            Step extract) {
        return new JobBuilder("close", repository)
                .validator(Day.PARAMETERS)
                .start(awaitAdvances)
                .next(loadAdvances)
                .next(awaitRepayments)
                .next(loadRepayments)
                .next(accrueInterest)
                .next(reconcile)
                .next(writeParts)
                .next(extract)
                .build();
    }

    @Bean
    RunRules monthEndRules() {
        return RunRules.of("monthEnd").day("date", "monthEnds").needs("close:month");
    }

    @Bean
    Job monthEnd(JobRepository repository, PlatformTransactionManager transactions, Tasklet billing) {
        return new JobBuilder("monthEnd", repository)
                .validator(Day.PARAMETERS)
                .start(new StepBuilder("bill", repository)
                        .tasklet(billing, transactions)
                        .build())
                .build();
    }

    @Bean
    @StepScope
    Tasklet billing(JdbcClient jdbc, @Value("#{jobParameters['date']}") LocalDate date) {
        return (contribution, chunk) -> {
            jdbc.sql("""
                    insert into bill (day, account, amount)
                    select :date, account, sum(interest) from accrual where day between :first and :date group by account
                    """)
                    .param("date", date)
                    .param("first", date.withDayOfMonth(1))
                    .update();
            return RepeatStatus.FINISHED;
        };
    }
}
