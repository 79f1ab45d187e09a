package dev.partita.system.rehearsal;

import org.springframework.jdbc.core.simple.JdbcClient;

/** What a run's rows in {@code drill_effect} are, against what they should be. */
public record Audit(long rows, long lost, long doubled) {

    public static Audit of(JdbcClient jdbc, String tag, long expected) {
        // In SQL that every business database takes.
        return jdbc.sql("""
                select coalesce(sum(copies), 0), count(*)
                from (select count(*) as copies from drill_effect where tag = ? group by partition_no, item_no) items
                """)
                .param(tag)
                .query((row, n) ->
                        new Audit(row.getLong(1), expected - row.getLong(2), row.getLong(1) - row.getLong(2)))
                .single();
    }

    public static Audit exact(long rows) {
        return new Audit(rows, 0, 0);
    }
}
