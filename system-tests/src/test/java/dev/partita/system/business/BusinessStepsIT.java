package dev.partita.system.business;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.partita.internal.ledger.business.Dialect;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.model.NodeId;
import dev.partita.manager.internal.run.OwnedRuns;
import dev.partita.system.rehearsal.Audit;
import dev.partita.system.rehearsal.Gates;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.JobParts;
import dev.partita.system.support.Services;
import dev.partita.system.support.TestRun;
import dev.partita.testkit.Database;
import dev.partita.testkit.PartitaClient;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.configuration.annotation.StepScope;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The ways in which an application sets up a second database, on a cluster in this JVM. */
class BusinessStepsIT {

    private static final int ITEMS = 35;
    private static final ThreadLocal<String> shard = new ThreadLocal<>();

    private static final DataSource bank = newBank();
    private static final DataSource otherBank = newBank();
    private static final DataSource withoutTable = newBank();
    private static InProcessCluster cluster;

    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        JdbcClient.create(otherBank).sql(Dialect.POSTGRESQL.script()).update();
        cluster = new InProcessCluster(Jobs.class, JobParts.class).startAll();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpa", "retrying"})
    void anAttemptThatIsTakenOverBeforeItsCommitAddsNoRow(String job) {
        Gates.Gate gate = cluster.gates().arm(tag, "written-25", Gates.Action.HOLD);
        TestRun run = cluster.launch(job, tag).withRowsIn(JdbcClient.create(bank));
        gate.awaitArrival();

        takeOver(run);
        run.completes();
        gate.open();

        assertThat(run.outcomes("p0")).containsExactly("LOST", "COMPLETED");
        assertThat(run.audit(ITEMS)).isEqualTo(Audit.exact(ITEMS));
        assertThat(run.partition("p0").path("writeCount").asLong()).isEqualTo(ITEMS);

        await().untilAsserted(
                        () -> assertThat(count(bank, "partita_step_checkpoint")).isZero());
    }

    @Test
    void aCommitThatThrowsAfterItHasGoneThroughIsNotRepeatedByTheRetryOrByTheRestart() {
        TestRun run = cluster.launch("afterCommit", tag).withRowsIn(JdbcClient.create(bank));

        assertThat(run.fails()).contains("after the manager's commit");
        run.restart().completes();

        assertThat(run.outcomes("p0")).containsExactly("FAILED", "COMPLETED");
        assertThat(run.audit(ITEMS + 1)).isEqualTo(Audit.exact(ITEMS + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"undoable", "onManager"})
    void aStepWhoseCheckpointIsDeletedGoesOnOnlyIfTheOperatorsCountAgrees(String job) {
        TestRun run = withDeletedCheckpoint(job);
        String id = cluster.api()
                .get("/runs/%d/missing-checkpoints".formatted(run.id()))
                .expect(200)
                .at("/items/0/id")
                .asString();
        String resume = "/missing-checkpoints/%s/resume".formatted(id);
        assertThat(run.view().path("waitingFor").asString())
                .contains("resume-checkpoint %d %s".formatted(run.id(), id));

        post(run, resume, Map.of("reason", "no count")).expect(400);
        assertThat(post(run, resume, Map.of("written", 30, "reason", "a chunk ahead"))
                        .expect(409)
                        .toString())
                .contains("write some twice");
        assertThat(post(run, resume, Map.of("written", 10, "reason", "restored"))
                        .expect(409)
                        .toString())
                .contains("lose some");
        post(run, resume, Map.of("written", run.rows(), "reason", "counted")).expect(204);

        run.completes();
        assertThat(run.audit(ITEMS)).isEqualTo(Audit.exact(ITEMS));
        assertThat(cluster.api().get("/audit?limit=1").expect(200).toString()).contains("having counted 20", "counted");
        post(run, resume, Map.of("written", 20, "reason", "again")).expect(409);
    }

    @Test
    void aPartitionWhoseCheckpointIsLostInARestoreCanBeRedone() {
        TestRun run = withDeletedCheckpoint("undoable");
        run.data()
                .sql("delete from drill_effect where tag = ? and item_no >= 10")
                .param(tag)
                .update();

        post(run, "/partitions/redo?name=p0", Map.of("reason", "restored")).expect(202);

        run.completes();
        assertThat(run.audit(ITEMS)).isEqualTo(Audit.exact(ITEMS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"undoable", "onManager"})
    void aRunWhoseCheckpointIsDeletedCanBeStoppedAndAbandoned(String job) {
        TestRun run = withDeletedCheckpoint(job);

        post(run, "/abandon", Map.of("reason", "too early")).expect(409);
        run.post("/stop").expect(202);
        post(run, "/abandon", Map.of("reason", "nobody knows")).expect(202);

        run.post("/restart").expect(409);
        await().until(() -> cluster.manager().getBean(OwnedRuns.class).all().isEmpty());
        assertThat(run.status()).isEqualTo("ABANDONED");
        assertThat(run.rows()).isEqualTo(20);
    }

    @Test
    void aListenerMayChooseTheDatabaseOfEachPartition() {
        Gates.Gate gate = cluster.gates().arm(tag, "written-25", Gates.Action.HOLD);
        TestRun run = cluster.launch("sharded", tag);
        gate.awaitArrival();

        takeOver(run);
        run.completes();
        gate.open();

        assertThat(Audit.of(JdbcClient.create(bank), tag, ITEMS)).isEqualTo(Audit.exact(ITEMS));
        assertThat(Audit.of(JdbcClient.create(otherBank), tag, ITEMS)).isEqualTo(Audit.exact(ITEMS));
    }

    @Test
    void aDatabaseThatIsChosenInsideTheTransactionIsRefusedAndGetsNoRow() {
        assertThat(cluster.launch("routedLate", tag).fails()).contains("Choose the database before that");

        assertThat(Audit.of(JdbcClient.create(bank), tag, 0).rows()).isZero();
        assertThat(Audit.of(JdbcClient.create(otherBank), tag, 0).rows()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncovered", "nested"})
    void aWriteOnADataSourceThatTheTransactionDoesNotCoverIsRefused(String job) {
        TestRun run = cluster.launch(job, tag).withRowsIn(JdbcClient.create(bank));

        assertThat(run.fails()).contains("is refused, because it writes", job + "Worker.repeatable-writes=true");
        assertThat(run.rows()).isZero();
    }

    @Test
    void aStepMayChangeItsSchemaInsideItsTransaction() {
        TestRun run = cluster.launch("otherSchema", tag).withRowsIn(JdbcClient.create(bank));
        run.completes();

        assertThat(run.rows()).isEqualTo(1);
    }

    @Test
    void aStepThatDeclaresAtLeastOnceNeedsNoTable() {
        TestRun run = cluster.launch("atLeastOnce", tag).withRowsIn(JdbcClient.create(withoutTable));
        run.completes();

        assertThat(run.rows()).isEqualTo(ITEMS);

        assertThat(count(withoutTable, "pg_tables where tablename like 'partita%'"))
                .isZero();
    }

    @Test
    void aManagersStepThatOnlyReadsRunsOnAReadOnlyDatabase() {
        cluster.launch("onReplica", tag).completes();
    }

    @Test
    void withoutMigrationTheTableMustBeThereAndTheMessageSaysHowToMakeIt() {
        try (InProcessCluster strict = new InProcessCluster(Strict.class, JobParts.class)) {
            strict.startManager();
            assertThatThrownBy(() -> strict.startWorker("validating", "partita.schema=validate"))
                    .hasStackTraceContaining("./partita schema --business postgresql");
            strict.startWorker("trusting", "partita.schema=none");
            TestRun run = strict.launch("strict", tag).withRowsIn(JdbcClient.create(Strict.database));
            assertThat(run.fails()).contains("./partita schema --business postgresql");
            assertThat(run.rows()).isZero();

            JdbcClient.create(Strict.database).sql(Dialect.POSTGRESQL.script()).update();
            strict.startWorker("validating", "partita.schema=validate");

            run.restart().completes();
            assertThat(run.rows()).isEqualTo(1);
        }
    }

    /** Returns a run that has committed 20 items. */
    private TestRun withDeletedCheckpoint(String job) {
        Gates.Gate gate = cluster.gates().arm(tag, "written-25", Gates.Action.HOLD);
        TestRun run = cluster.launch(job, tag).withRowsIn(JdbcClient.create(bank));
        gate.awaitArrival();
        run.data().sql("delete from partita_step_checkpoint").update();
        gate.open();
        await().untilAsserted(() ->
                assertThat(run.view().path("waitingFor").asString("")).startsWith("an operator"));
        return run;
    }

    private static PartitaClient.Response post(TestRun run, String path, Map<String, ?> body) {
        return cluster.api().send("POST", "/runs/" + run.id() + path, body);
    }

    private static void takeOver(TestRun run) {
        AttemptTable attemptTable = cluster.manager().getBean(AttemptTable.class);
        List<Ending> endings = cluster.jdbc().sql("select id from partita_node").query(String.class).list().stream()
                .flatMap(node -> attemptTable.openOn(new NodeId(node)).stream())
                .map(open -> Ending.lost(open, "Its worker was lost, as the test asked"))
                .toList();
        assertThat(attemptTable.end(endings)).as("attempts of run %d", run.id()).isPositive();
    }

    private static long count(DataSource database, String from) {
        return JdbcClient.create(database)
                .sql("select count(*) from " + from)
                .query(Long.class)
                .single();
    }

    private static DataSource newBank() {
        DataSource database = Services.database().dataSource(Services.newDatabase());
        JdbcClient.create(database)
                .sql(
                        "create table drill_effect (tag text, partition_no integer, item_no integer, worker text, id serial)")
                .update();
        return database;
    }

    @Entity
    @Table(name = "drill_effect")
    static class Effect {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        String tag;

        @Column(name = "partition_no")
        int partition;

        @Column(name = "item_no")
        int item;
    }

    static class Strict {

        static final DataSource database = newBank();

        @Bean
        Step strictWorker(JobParts parts) {
            JobParts business = Jobs.on(parts, database);
            return business.tasklet("strictWorker", () -> business.write(0, 0));
        }

        @Bean
        Job strict(JobParts parts) {
            return parts.job("strict", parts.over("strictWorker", 1).build());
        }
    }

    static class Jobs {

        private final JobParts parts;

        @Autowired
        @Lazy
        private ItemStreamReader<Integer> businessNumbers;

        Jobs(JobParts parts) {
            this.parts = parts;
        }

        static JobParts on(JobParts parts, DataSource database) {
            return new JobParts(
                    parts.partita(),
                    parts.repository(),
                    new JdbcTransactionManager(database),
                    JdbcClient.create(database));
        }

        @Bean
        @StepScope
        static ItemStreamReader<Integer> businessNumbers() {
            return JobParts.numbersBelow(ITEMS);
        }

        @Bean(defaultCandidate = false)
        static DataSource bank() {
            return bank;
        }

        @Bean(defaultCandidate = false)
        static PlatformTransactionManager bankTransactions() {
            return new JdbcTransactionManager(bank);
        }

        @Bean
        Step jpaWorker() {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(bank);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(Effect.class.getName()));
            factory.afterPropertiesSet();
            var entities = SharedEntityManagerCreator.createSharedEntityManager(factory.getObject());
            return chunks("jpaWorker", new JpaTransactionManager(factory.getObject()), item -> {
                        Effect effect = new Effect();
                        effect.tag = JobParts.tag();
                        effect.item = item;
                        entities.persist(effect);
                    })
                    .build();
        }

        @Bean
        Job jpa() {
            return parts.job("jpa", parts.over("jpaWorker", 1).build());
        }

        @Bean
        Step retryingWorker() {
            JobParts business = on(parts, bank);
            return chunks("retryingWorker", business.transactions(), item -> {
                        business.write(0, item);
                        if (item == 15) {
                            JobParts.failOnce("the write");
                        }
                    })
                    .faultTolerant()
                    .retry(IllegalStateException.class)
                    .retryLimit(2)
                    .build();
        }

        @Bean
        Job retrying() {
            return parts.job("retrying", parts.over("retryingWorker", 1).build());
        }

        @Bean
        Step undoableWorker() {
            JobParts business = on(parts, bank);
            return chunks("undoableWorker", business.transactions(), item -> business.write(0, item))
                    .build();
        }

        @Bean
        Step undoWorker() {
            JobParts business = on(parts, bank);
            return business.tasklet(
                    "undoWorker",
                    () -> business.jdbc()
                            .sql("delete from drill_effect where tag = ?")
                            .param(JobParts.tag())
                            .update());
        }

        @Bean
        Job undoable() {
            return parts.job(
                    "undoable",
                    parts.over("undoableWorker", 1).undo("undoWorker").build());
        }

        @Bean
        Job onManager() {
            return parts.job("onManager", undoableWorker());
        }

        @Bean
        Step afterCommitWorker() {
            JobParts business = on(parts, bank);
            return chunks("afterCommitWorker", business.transactions(), item -> {
                        business.write(0, item);
                        if (item == 15) {
                            failOnceAfterCommit("Something after the worker's commit");
                        }
                    })
                    .build();
        }

        @Bean
        Job afterCommit() {
            JobParts business = on(parts, bank);
            return parts.job(
                    "afterCommit",
                    parts.over("afterCommitWorker", 1)
                            .retries(1)
                            .retryInterval(Duration.ofMillis(1))
                            .build(),
                    business.tasklet("total", () -> {
                        business.write(1, 0);
                        failOnceAfterCommit("Something after the manager's commit");
                    }));
        }

        @Bean
        Step shardedWorker() {
            JobParts business = on(parts, new Shards());
            return chunks("shardedWorker", business.transactions(), item -> business.write(0, item))
                    .listener(new StepExecutionListener() {
                        @Override
                        public void beforeStep(StepExecution step) {
                            shard.set("shard" + JobParts.number());
                        }

                        @Override
                        public ExitStatus afterStep(StepExecution step) {
                            shard.remove();
                            return null;
                        }
                    })
                    .build();
        }

        @Bean
        Job sharded() {
            return parts.job("sharded", parts.over("shardedWorker", 2).build());
        }

        @Bean
        Step routedLateWorker() {
            Shards shards = new Shards();
            shards.setDefaultTargetDataSource(bank);
            shards.afterPropertiesSet();
            JobParts business = on(parts, new LazyConnectionDataSourceProxy(shards));
            return business.tasklet("routedLateWorker", () -> {
                shard.set("shard1");
                try {
                    business.write(0, 0);
                } finally {
                    shard.remove();
                }
            });
        }

        @Bean
        Job routedLate() {
            return parts.job("routedLate", parts.over("routedLateWorker", 1).build());
        }

        @Bean
        Step uncoveredWorker() {
            return chunks(
                            "uncoveredWorker",
                            parts.transactions(),
                            item -> on(parts, bank).write(0, item))
                    .build();
        }

        @Bean
        Job uncovered() {
            return parts.job("uncovered", parts.over("uncoveredWorker", 2).build());
        }

        @Bean
        Step nestedWorker(@Qualifier("bankTransactions") PlatformTransactionManager transactions) {
            return parts.tasklet(
                    "nestedWorker",
                    () -> new TransactionTemplate(transactions)
                            .executeWithoutResult(inner -> on(parts, bank).write(0, 0)));
        }

        @Bean
        Job nested() {
            return parts.job("nested", parts.over("nestedWorker", 1).build());
        }

        @Bean
        Step atLeastOnceWorker() {
            JobParts business = on(parts, withoutTable);
            return chunks("atLeastOnceWorker", business.transactions(), item -> {
                        business.write(0, item);
                        parts.write(0, item);
                    })
                    .build();
        }

        @Bean
        Job atLeastOnce() {
            return parts.job(
                    "atLeastOnce",
                    parts.over("atLeastOnceWorker", 1).atLeastOnce().build());
        }

        @Bean
        Job otherSchema() {
            JobParts business = on(parts, bank);
            return parts.job("otherSchema", business.tasklet("inOtherSchema", () -> {
                business.write(0, 0);
                business.jdbc().sql("set local search_path = pg_catalog").update();
            }));
        }

        @Bean
        Job onReplica() {
            Database server = Services.database();
            JobParts replica = on(
                    parts,
                    new DriverManagerDataSource(
                            server.jdbcUrl("postgres") + "?options=-c%20default_transaction_read_only=on",
                            server.username(),
                            server.password()));
            return parts.job(
                    "onReplica",
                    replica.tasklet(
                            "report",
                            () -> replica.jdbc().sql("select 1").query().singleRow()),
                    parts.over("nestedWorker", 1).atLeastOnce().build());
        }

        private ChunkOrientedStepBuilder<Integer, Integer> chunks(
                String name, PlatformTransactionManager transactions, Consumer<Integer> write) {
            ItemWriter<Integer> writer = chunk -> chunk.forEach(item -> {
                write.accept(item);
                cluster.gates().pass(JobParts.tag(), "written-" + item, name);
            });
            return parts.builder(name)
                    .<Integer, Integer>chunk(10)
                    .transactionManager(transactions)
                    .reader(businessNumbers)
                    .writer(writer);
        }

        private static void failOnceAfterCommit(String what) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    JobParts.failOnce(what);
                }
            });
        }
    }

    private static final class Shards extends AbstractRoutingDataSource {

        Shards() {
            setTargetDataSources(Map.of("shard0", bank, "shard1", otherBank));
            afterPropertiesSet();
        }

        @Override
        protected Object determineCurrentLookupKey() {
            return shard.get();
        }
    }
}
