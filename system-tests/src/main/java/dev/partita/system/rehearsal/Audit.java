package dev.partita.system.rehearsal;

import org.springframework.jdbc.core.simple.JdbcClient;

/** What a run's rows in {@code drill_effect} are, against what they should be. */
public record Audit(long rows, long lost, long doubled) {

    public static Audit of(JdbcClient jdbc, String tag, long expected) {
        return jdbc.sql("""
                select count(*) as rows, :expected - count(distinct (partition_no, item_no)) as lost,
                       count(*) - count(distinct (partition_no, item_no)) as doubled
                from drill_effect where tag = :tag
                """)
                .param("tag", tag)
                .param("expected", expected)
                .query(Audit.class)
                .single();
    }

    public static Audit exact(long rows) {
        return new Audit(rows, 0, 0);
    }
}
