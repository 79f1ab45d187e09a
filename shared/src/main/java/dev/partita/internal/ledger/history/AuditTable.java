package dev.partita.internal.ledger.history;

import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Failure;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit record: which user made which change through the API, the console or Java. */
public final class AuditTable {

    /** The user under which changes from Java are recorded. */
    public static final String APPLICATION = "application";

    public record Entry(
            long id,
            Instant at,
            String user,
            String action,
            @Nullable String reason) {}

    private static final int MAX_LENGTH = 2_000;

    private final Sql sql;

    public AuditTable(Sql sql) {
        this.sql = sql;
    }

    public void add(String user, String action, @Nullable String reason) {
        sql.releasingConnection(
                once -> once.of("insert into partita_audit (login, action, reason) values (:user, :action, :reason)")
                        .param("user", Failure.storable(user, MAX_LENGTH))
                        .param("action", Failure.storable(action, MAX_LENGTH))
                        .param("reason", reason == null ? null : Failure.storable(reason, MAX_LENGTH), Types.VARCHAR)
                        .update());
    }

    /** Returns entries with ids below {@code beforeId}, newest first. */
    public List<Entry> page(long beforeId, int limit) {
        return sql.of("select * from partita_audit where id < :before order by id desc limit :limit")
                .param("before", beforeId)
                .param("limit", limit)
                .query((row, n) -> new Entry(
                        row.getLong("id"),
                        Sql.instant(row, "at"),
                        row.getString("login"),
                        row.getString("action"),
                        row.getString("reason")))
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
