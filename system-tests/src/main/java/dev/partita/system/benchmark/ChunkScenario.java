package dev.partita.system.benchmark;

import dev.partita.system.benchmark.workload.CopyWorkerStep;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** What the fence costs a job that does real work. */
final class ChunkScenario {

    private static final int ROWS = 200_000;
    private static final int PARTITIONS = 32;
    private static final Duration POLL = Duration.ofMillis(20);

    private ChunkScenario() {}

    static Table measure(Lab lab) {
        Optional<Samples> stock = lab.stock().chunk();
        Samples partita = time(lab.partita().driver);
        int rows = lab.options.scaled(ROWS);
        Table table = new Table(
                        "A JDBC paging reader and a JDBC batch writer copy %,d rows: %d partitions, chunks of %d."
                                .formatted(rows, PARTITIONS, CopyWorkerStep.CHUNK),
                        "",
                        "Time",
                        "Rows per second")
                .row("Partita", partita, partita.rate(rows));
        stock.ifPresent(times -> table.row("Stock Spring Batch", times, times.rate(rows))
                .atMost("Partita's time / stock's", partita.median() / times.median(), 1));
        return table;
    }

    static Samples time(Driver driver) {
        Fleet fleet = driver.fleet();
        Options options = fleet.lab.options;
        int rows = options.scaled(ROWS);
        fleet.execute("""
                create table copy_source (id bigint primary key, name text, amount numeric);
                create table copy_target (like copy_source)
                """);
        fleet.jdbc
                .sql("insert into copy_source select n, md5(n::text), n * 0.01 from generate_series(0, ? - 1) n")
                .param(rows)
                .update();
        fleet.settle();
        return Samples.afterWarmUp(options.warmUps, 5 * options.repeats, () -> {
            fleet.execute("truncate copy_target");
            Driver.Timed run = driver.complete("copy", Map.of("rows", rows, "partitions", PARTITIONS), POLL);
            Driver.expect("The number of rows", rows, fleet.count("select count(*) from copy_target"));
            Driver.expect(
                    "The number of missing rows",
                    0,
                    fleet.count("select count(*) from (table copy_source except table copy_target) missing"));
            return run.seconds();
        });
    }
}
