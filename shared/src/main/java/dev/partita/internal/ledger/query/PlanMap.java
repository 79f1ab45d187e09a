package dev.partita.internal.ledger.query;

import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.PartitionState;
import java.util.List;

/** A plan at a glance. It asks the indexes a few questions for each cell, and never counts partitions. */
public final class PlanMap {

    private static final int MAX_KEYS = 32;

    /**
     * Neighbouring partitions.
     *
     * @param from the place of the first in the plan, counted from 1
     * @param status the one among theirs that most needs attention
     * @param partition the id of one that has this status
     */
    public record Cell(long from, long to, PartitionState status, long partition) {}

    public record Grid(long partitionsPerCell, List<Cell> cells) {}

    private final Sql sql;

    public PlanMap(Sql sql) {
        this.sql = sql;
    }

    public Grid grid(long plan, int maxCells) {
        long size = sizeOf(sql, plan);
        long width = Math.max(1, (size + maxCells - 1) / maxCells);
        List<Cell> cells = sql.ofPlan(plan, """
                select low, found.state, found.id
                from generate_series(1, :size::bigint, :width::bigint) as low,
                    lateral ((select part.* from unnest(array['FAILED', 'RUNNING', 'STOPPED', 'RETURNED', 'QUEUED', 'WAITING']) as wanted,
                                  lateral (select state, id from partita_partition
                                           where state = wanted and state <> 'COMPLETED'
                                             and id >= :first + low and id < :first + low + :width
                                           order by id limit 1) part)
                             union all
                             (select state, id from partita_partition
                              where id >= :first + low and id < :first + low + :width order by id limit 1)
                             limit 1) found
                order by low
                """)
                .param("size", size)
                .param("width", width)
                .query((row, n) -> new Cell(
                        row.getLong("low"),
                        Math.min(size, row.getLong("low") + width - 1),
                        PartitionState.valueOf(row.getString("state")).shown(),
                        row.getLong("id")))
                .list();
        return new Grid(width, cells);
    }

    /** Returns the keys of the plan's labels, by leaping through the index from each to the next. */
    public List<String> labelKeys(long plan) {
        return sql.ofPlan(plan, """
                with recursive keys as (
                    select min(key) as key from partita_label where plan_id = :plan
                    union all
                    select (select min(key) from partita_label where plan_id = :plan and key > keys.key)
                    from keys where key is not null)
                select key from keys where key is not null limit :limit
                """)
                .param("limit", MAX_KEYS)
                .query((row, n) -> row.getString("key"))
                .list();
    }

    static long sizeOf(Sql sql, long plan) {
        return sql.ofPlan(
                        plan,
                        "select coalesce(max(id) - :first, 0) from partita_partition where id between :first and :last")
                .query(Long.class)
                .single();
    }
}
