package dev.partita.internal.ledger.history;

import dev.partita.internal.ledger.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The audit record: which user made which change through the API or the console. */
public final class AuditTable {

    public record Entry(long id, Instant at, String user, String action) {}

    private final Sql sql;

    public AuditTable(Sql sql) {
        this.sql = sql;
    }

    public void add(String user, String action) {
        sql.of("insert into partita_audit (login, action) values (:user, :action)")
                .param("user", user)
                .param("action", action)
                .update();
    }

    /** Returns entries with ids below {@code beforeId}, newest first. */
    public List<Entry> page(long beforeId, int limit) {
        return sql.of("select * from partita_audit where id < :before order by id desc limit :limit")
                .param("before", beforeId)
                .param("limit", limit)
                .query((row, n) -> new Entry(
                        row.getLong("id"), Sql.instant(row, "at"), row.getString("login"), row.getString("action")))
                .list();
    }

    /** Deletes some of the entries that are older than this, and tells whether there were any. */
    public boolean purgeSome(Duration age, int limit) {
        return sql.of("""
                delete from partita_audit
                where id = any (array(select id from partita_audit where at < now() - :age * interval '1 ms'
                                      order by at limit :limit for update skip locked))
                """).param("age", age.toMillis()).param("limit", limit).update() > 0;
    }
}
