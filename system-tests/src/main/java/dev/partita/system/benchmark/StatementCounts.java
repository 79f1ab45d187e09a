package dev.partita.system.benchmark;

/**
 * What all nodes together have asked of the database since the last {@link #reset}.
 *
 * @param statements top-level statements other than BEGIN, COMMIT and ROLLBACK
 * @param begins explicit transactions; counted by BEGIN, since pg_stat_statements misses a prepared COMMIT
 */
record StatementCounts(long statements, long begins) {

    static void reset(Fleet fleet) {
        fleet.execute("create extension if not exists pg_stat_statements");
        fleet.jdbc.sql("select pg_stat_statements_reset()").query().singleRow();
    }

    static StatementCounts read(Fleet fleet) {
        return new StatementCounts(calls(fleet, "^(?!\\s*(begin|commit|rollback)\\M)"), calls(fleet, "^\\s*begin\\M"));
    }

    private static long calls(Fleet fleet, String pattern) {
        return fleet.count("""
                select coalesce(sum(calls), 0) from pg_stat_statements
                where toplevel and query ~* ? and dbid = (select oid from pg_database where datname = current_database())
                """, pattern);
    }
}
