package dev.partita.system.manual;

import dev.partita.Partita;
import dev.partita.partitioners.FileRecord;
import dev.partita.partitioners.IdRangePartitioner;
import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlanImpl;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.partition.Partitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.core.step.tasklet.Tasklet;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

/** The tables, types and beans that the manual's snippets leave to the reader. */
public final class ReadersCode {

    static final int LOANS = 150;

    static final String TABLES = """
            create table branch as select unnest(array['OSL', 'BGO']) as code;
            create table loan as
            select id, 100.00 as principal, case when id %% 2 = 0 then 'OSL' else 'BGO' end as branch, false as closed
            from generate_series(1, %d) id;
            create table payment as select id as loan_id, 2 as cents from loan;
            create table upload as select 'pom.xml' as path;
            create table accrual (loan_id bigint, amount numeric, day date);
            create table rejected_loan (id bigint);
            create table effect (what text)
            """.formatted(LOANS);

    public record Loan(long id, BigDecimal principal) {}

    public record Accrual(long loanId, BigDecimal amount) {}

    public static final class InvalidLoanException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public interface Notifier {
        void send(Loan loan, String idempotencyKey);
    }

    public static final class Tenants {
        private static final ThreadLocal<String> CURRENT = ThreadLocal.withInitial(() -> "none");

        private Tenants() {}

        public static String current() {
            return CURRENT.get();
        }

        public static void set(String tenant) {
            CURRENT.set(tenant);
        }
    }

    private final JobRepository repository;
    private final PlatformTransactionManager transactions;
    private final JdbcClient jdbc;

    ReadersCode(JobRepository repository, PlatformTransactionManager transactions, JdbcClient jdbc) {
        this.repository = repository;
        this.transactions = transactions;
        this.jdbc = jdbc;
    }

    @Bean
    Partitioner loanRanges(DataSource dataSource) {
        return new IdRangePartitioner(dataSource, "loan", "id");
    }

    @Bean
    PartitionMapper mapper() {
        PartitionPlanImpl plan = new PartitionPlanImpl();
        plan.setPartitions(2);
        return () -> plan;
    }

    @Bean
    ItemProcessor<Loan, Accrual> interest() {
        return loan -> new Accrual(loan.id(), loan.principal().movePointLeft(2));
    }

    @Bean
    ItemProcessor<Loan, Accrual> checker() {
        return loan -> {
            if (loan.id() == 7) {
                throw new InvalidLoanException();
            }
            return new Accrual(loan.id(), BigDecimal.ONE);
        };
    }

    @Bean
    ItemWriter<Accrual> accruals() {
        return accruals -> accruals.forEach(accrual -> jdbc.sql("insert into accrual values (?, ?, ?)")
                .params(accrual.loanId(), accrual.amount(), SnippetsIT.DAY)
                .update());
    }

    @Bean
    Notifier notifier() {
        return (loan, key) -> note(Tenants.current() + " " + key);
    }

    @Bean
    JobExecutionDecider moreDays() {
        return (job, step) -> new FlowExecutionStatus(
                jdbc.sql("select count(*) from effect").query(Long.class).single() < 2 ? "MORE" : "DONE");
    }

    @Bean
    Step advanceDay() {
        return noting("advanceDay");
    }

    @Bean
    Step closeBranch() {
        return noting("closeBranch");
    }

    @Bean
    Step loadRegion() {
        return noting("loadRegion");
    }

    @Bean
    Step loadRates(Partita partita, Partitioner loanRanges) {
        return partita.step("loadRates")
                .partitioner("loadRegion", loanRanges)
                .gridSize(1)
                .build();
    }

    @Bean
    Step indexRange() {
        return new StepBuilder("indexRange", repository)
                .tasklet((contribution, chunk) -> RepeatStatus.FINISHED)
                .build();
    }

    @Bean
    Step scoreRange(Tasklet closeRange) {
        return new StepBuilder("scoreRange", repository)
                .tasklet(closeRange, transactions)
                .build();
    }

    @Bean
    Step awaitApproval(Tasklet approval) {
        return new StepBuilder("awaitApproval", repository)
                .tasklet(approval, transactions)
                .build();
    }

    @Bean
    Step closeLoansWorker() {
        return noting("closeLoansWorker");
    }

    @Bean
    Step chargeRange(ItemStreamReader<Loan> loansToCharge) {
        return copying("chargeRange", loansToCharge, loan -> loan, loans -> loans.forEach(this::note));
    }

    @Bean
    Step notifyCustomers(JdbcPagingItemReader<Loan> loansInRange, ItemWriter<Loan> notices) {
        return copying("notifyCustomers", loansInRange, loan -> loan, notices);
    }

    @Bean
    Step renderRange(JdbcPagingItemReader<Loan> loansInRange, FlatFileItemWriter<Accrual> statement) {
        return copying("renderRange", loansInRange, loan -> new Accrual(loan.id(), BigDecimal.ONE), statement);
    }

    /** Fails on a record that is no number. */
    @Bean
    Step loadRange(ItemStreamReader<FileRecord> events) {
        return copying(
                "loadRange",
                events,
                event -> Long.valueOf(new String(event.bytes(), StandardCharsets.UTF_8)),
                numbers -> numbers.forEach(this::note));
    }

    private <I, O> Step copying(String name, ItemReader<I> reader, Function<I, O> processor, ItemWriter<O> writer) {
        return new StepBuilder(name, repository)
                .<I, O>chunk(20)
                .transactionManager(transactions)
                .reader(reader)
                .processor(processor::apply)
                .writer(writer)
                .build();
    }

    private Step noting(String name) {
        Tasklet tasklet = (contribution, chunk) -> {
            note(name);
            return RepeatStatus.FINISHED;
        };
        return new StepBuilder(name, repository).tasklet(tasklet, transactions).build();
    }

    private void note(Object effect) {
        jdbc.sql("insert into effect values (?)").param(effect.toString()).update();
    }
}
