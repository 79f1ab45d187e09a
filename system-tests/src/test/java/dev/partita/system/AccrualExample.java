package dev.partita.system;

import dev.partita.Partita;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.springframework.batch.core.job.Job;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The example of docs/map-reduce.md. */
class AccrualExample {

    record Day(LocalDate date, BigDecimal dailyRate) {}

    record Loan(int id, BigDecimal owed) {}

    @Bean
    Job accrual(Partita partita, JdbcClient jdbc) {
        return partita.mapReduce("accrual", Day.class)
                .split(String.class, day -> jdbc.sql("select distinct branch from loan").query(String.class).stream())
                .label("branch", branch -> branch)
                .split(Loan.class, (branch, task) -> loansOf(jdbc, branch))
                .label("loan", Loan::id)
                .map(BigDecimal.class, (loan, task) -> accrue(jdbc, loan, task.parameters()))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .configure(step -> step.retries(2))
                .build();
    }

    static Stream<Loan> loansOf(JdbcClient jdbc, String branch) {
        return jdbc.sql("select * from loan where branch = ?").param(branch).query(Loan.class).stream();
    }

    static BigDecimal accrue(JdbcClient jdbc, Loan loan, Day day) {
        BigDecimal amount = loan.owed().multiply(day.dailyRate());
        jdbc.sql("insert into accrual values (?, ?, ?)")
                .params(loan.id(), day.date(), amount)
                .update();
        return amount;
    }
}
