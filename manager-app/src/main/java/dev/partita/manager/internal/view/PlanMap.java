package dev.partita.manager.internal.view;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.secret.Mask;
import java.util.List;

/**
 * The map of a plan: a grid of cells, each for a range of partitions. A cell costs a few index lookups, however many
 * partitions it covers.
 */
public final class PlanMap {

    private static final int MAX_KEYS = 32;

    /**
     * A range of consecutive partitions.
     *
     * @param from the position of the first in the plan, counted from 1
     * @param status the status among them that most needs attention
     * @param partition the id of one that has this status
     * @param name that partition's
     */
    public record Cell(long from, long to, PartitionState status, long partition, String name) {}

    public record Grid(long partitionsPerCell, List<Cell> cells) {}

    private final Sql sql;

    public PlanMap(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    public Grid grid(long plan, int maxCells, Mask mask) {
        long size = sizeOf(sql, plan);
        long width = Math.max(1, (size + maxCells - 1) / maxCells);
        // "state <> 'COMPLETED'" repeats the condition of the partial index on states. Without it the planner could not
        // use that index, and would read every partition of the cell.
        List<Cell> cells = sql.ofPlan(plan, """
                select low, found.state, found.id, found.name
                from generate_series(1, :size::bigint, :width::bigint) as low,
                    lateral ((select part.* from unnest(array['FAILED', 'RUNNING', 'STOPPED', 'RETURNED', 'QUEUED', 'WAITING']) as wanted,
                                  lateral (select state, id, name from partita_partition
                                        where state = wanted and state <> 'COMPLETED'
                                             and id >= :first + low and id < :first + low + :width
                                           order by id limit 1) part)
                             union all
                             (select state, id, name from partita_partition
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
                        row.getLong("id"),
                        mask.text(row.getString("name"))))
                .list();
        return new Grid(width, cells);
    }

    /**
     * Returns the distinct keys of the plan's labels. The recursion does one index lookup for each key, where
     * {@code select distinct} would read every label.
     */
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
