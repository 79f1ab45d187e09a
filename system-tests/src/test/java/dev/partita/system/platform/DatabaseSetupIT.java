package dev.partita.system.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.partita.internal.node.Heartbeat;
import dev.partita.manager.internal.schedule.Purge;
import dev.partita.system.support.InProcessCluster;
import dev.partita.system.support.TestRun;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A database that is set up in ways that are right, but not the default. */
class DatabaseSetupIT {

    private static InProcessCluster cluster;
    private static JdbcClient jdbc;
    private static String role;

    private final String tag = TestRun.newTag();

    @BeforeAll
    static void start() {
        cluster = new InProcessCluster();
        jdbc = cluster.jdbc();
        role = cluster.database() + "_owner";
        jdbc.sql("""
                create role %1$s login password 'first';
                grant all on schema public to %1$s
                """.formatted(role)).update();
        cluster.startManager(
                "partita.worker.enabled=true",
                "spring.datasource.username=" + role,
                "spring.datasource.password=first",
                "spring.datasource.hikari.connection-init-sql=set timezone = 'CET'");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aRotatedPasswordReachesTheLedgersPools() {
        jdbc.sql("alter role %s password 'second'".formatted(role)).update();
        cluster.manager()
                .getBean(HikariDataSource.class)
                .getHikariConfigMXBean()
                .setPassword("second");
        long before = System.nanoTime();

        assertThat(jdbc.sql("select pg_terminate_backend(pid) from pg_stat_activity where usename = ?")
                        .param(role)
                        .query(Boolean.class)
                        .list())
                .contains(true);

        Heartbeat heartbeat = cluster.manager().getBean(Heartbeat.class);
        await().until(() -> heartbeat.wasInterruptedSince(before) && !heartbeat.wasInterruptedSince(System.nanoTime()));
        cluster.launch("chunkRehearsal", tag, "partitions", 2).completesExactly(2, 1);
    }

    @Test
    void thePartitionsTimesFollowSummerTimeInAZoneThatIsAlsoAnAbbreviation() {
        TestRun run = cluster.launch("chunkRehearsal", tag, "partitions", 1);
        run.completes();

        assertThat(jdbc.sql(
                                "select (timestamptz '2026-07-01 12:00Z' at time zone time_zone)::text from partita_plan where run_id = ?")
                        .param(run.id())
                        .query(String.class)
                        .single())
                .isEqualTo("2026-07-01 14:00:00");
    }

    @Test
    void runsAndTheirPurgeWorkUnderAPublicationOfAllTables() {
        jdbc.sql("create publication everything for all tables").update();
        TestRun run = cluster.launch("chunkRehearsal", tag, "partitions", 2);
        run.completesExactly(2, 1);

        cluster.manager()
                .getBean(Purge.class)
                .deletionsOf(run.id(), 1_000)
                .forEach(deletion -> assertThat(deletion.getAsInt()).isLessThan(1_000));

        assertThat(cluster.api().get("/runs/" + run.id()).status()).isEqualTo(404);
    }
}
