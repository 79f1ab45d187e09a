package dev.partita.system.benchmark;

import java.util.function.DoubleSupplier;

/**
 * Timed runs of no-op work, and what one unit of it cost the database, all nodes together.
 *
 * @param statements top-level statements other than BEGIN, COMMIT and ROLLBACK
 * @param begins explicit transactions; counted by BEGIN, since pg_stat_statements misses a prepared COMMIT
 * @param writingCommits transactions that wrote, explicit or not
 */
record NoOpRuns(int size, Samples times, double statements, double begins, double writingCommits) {

    static NoOpRuns measure(Fleet fleet, int size, int repeats, DoubleSupplier run) {
        resetStatistics(fleet);
        long before = nextTransaction(fleet);
        Samples times = Samples.of(repeats, () -> {
            double seconds = run.getAsDouble();
            fleet.lab.progress("%,d no-ops: %s".formatted(size, Samples.format(seconds)));
            return seconds;
        });
        double units = (double) size * repeats;
        return new NoOpRuns(
                size,
                times,
                countStatements(fleet) / units,
                countBegins(fleet) / units,
                (nextTransaction(fleet) - before) / units);
    }

    double rate() {
        return times.rate(size);
    }

    static void resetStatistics(Fleet fleet) {
        fleet.execute("create extension if not exists pg_stat_statements");
        fleet.jdbc.sql("select pg_stat_statements_reset()").query().singleRow();
    }

    static long countStatements(Fleet fleet) {
        return calls(fleet, "^(?!\\s*(begin|commit|rollback)\\M)");
    }

    static long countBegins(Fleet fleet) {
        return calls(fleet, "^\\s*begin\\M");
    }

    /** Counts the statements since the last reset whose text matches. */
    private static long calls(Fleet fleet, String pattern) {
        return fleet.count("""
                select coalesce(sum(calls), 0) from pg_stat_statements
                where toplevel and query ~* ? and dbid = (select oid from pg_database where datname = current_database())
                """, pattern);
    }

    /** Only a transaction that writes takes an id. Unlike pg_stat_database, this counter is never behind. */
    private static long nextTransaction(Fleet fleet) {
        return fleet.count("select pg_snapshot_xmax(pg_current_snapshot())::text::bigint");
    }
}
