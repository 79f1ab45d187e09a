package dev.partita.internal.ledger.fence;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.ledger.sql.StandbyWait;
import dev.partita.internal.model.OwnershipToken;

/** The managers' fence: a write about a run commits only while the run's epoch is that of the writer's token. */
public final class RunFence {

    /** The same check as a condition on {@code :run} and {@code :epoch}, for a write that is a single statement. */
    public static final String HOLDS =
            "exists (select from partita_run where id = :run and epoch = :epoch for key share)";

    private final Sql sql;
    private final Sql joined;

    public RunFence(LedgerSql ledger) {
        this.sql = ledger.own();
        this.joined = ledger.joined();
    }

    /**
     * Tells whether the token's manager still owns the run. If so, an adoption has to wait until this thread's
     * transaction has ended.
     */
    public boolean holds(OwnershipToken token) {
        return joined.of("select " + HOLDS + " where " + StandbyWait.SHOW_WARNING)
                .paramSource(token)
                .query(Boolean.class)
                .single();
    }

    /** Like {@link #holds}, but outside any transaction, so the answer may be out of date at once. */
    public boolean isStillOwner(OwnershipToken token) {
        return sql.releasingConnection(
                once -> once.of("select exists (select from partita_run where id = :run and epoch = :epoch)")
                        .paramSource(token)
                        .query(Boolean.class)
                        .single());
    }
}
