package dev.partita.system.benchmark;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A MapReduce job with one subtask for each account. */
final class AccountsScenario {

    private static final BigDecimal RATE = new BigDecimal("0.0365");
    private static final BigDecimal DAYS = BigDecimal.valueOf(365);

    private final Fleet fleet;
    private final Driver driver;
    private LocalDate date = LocalDate.of(2030, 1, 1);

    private AccountsScenario(PartitaSystem partita) {
        this.fleet = partita.fleet;
        this.driver = partita.driver;
    }

    static Table measure(Lab lab) {
        NoOpRuns noOp = lab.baseline();
        AccountsScenario scenario = new AccountsScenario(lab.partita());
        int accounts = lab.options.scaled(100_000);
        scenario.time(Math.max(1, accounts / 5), 1);
        Samples times = scenario.time(accounts, lab.options.repeats);
        return new Table(
                        "Job `accountInterest`, every heap 256 MB, its total checked to the cent.",
                        "",
                        "Partitions",
                        "Time",
                        "Per second")
                .row("No-op", noOp.size(), noOp.times(), noOp.rate())
                .row("Accounts", accounts, times, times.rate(accounts))
                .atLeast("Rate, accounts / no-op", times.rate(accounts) / noOp.rate(), 0.5);
    }

    private Samples time(int accounts, int repeats) {
        fleet.execute("""
                create table if not exists account (account_id text primary key, name text, balance numeric);
                create table if not exists interest_posting (account_id text, posting_date date, amount numeric);
                truncate account, interest_posting
                """);
        // Steps of 1.25 make one interest in eighty end on half a cent, where the rounding mode shows.
        fleet.jdbc.sql("""
                insert into account (account_id, name, balance)
                select 'AC' || (100000000 + n), 'Holder ' || n, n::bigint * 7919 % 100000 * 1.25
                from generate_series(1, ?) n
                """).param(accounts).update();
        fleet.settle();
        BigDecimal total =
                fleet.jdbc.sql("select balance from account").query((row, n) -> row.getBigDecimal(1)).list().stream()
                        .map(balance -> balance.multiply(RATE).divide(DAYS, 2, RoundingMode.HALF_EVEN))
                        .reduce(BigDecimal.ZERO, BigDecimal::add);
        return Samples.of(repeats, () -> run(accounts, total.toPlainString()));
    }

    private double run(int accounts, String total) {
        date = date.plusDays(1);
        fleet.execute("truncate interest_posting");
        Driver.Timed timed = driver.complete(
                "accountInterest", Map.of("date", date.toString(), "rate", RATE.toPlainString()), Driver.POLL);
        JsonNode result = timed.run().path("result");
        Driver.expect(
                "The result's number of accounts",
                accounts,
                result.path("accounts").asLong());
        Driver.expect("The result's total", total, result.path("total").asString());
        Driver.expect("The number of postings", accounts, fleet.count("select count(*) from interest_posting"));
        Driver.expect(
                "The sum of the postings",
                total,
                fleet.jdbc
                        .sql("select round(sum(amount), 2)::text from interest_posting")
                        .query(String.class)
                        .single());
        return timed.seconds();
    }
}
