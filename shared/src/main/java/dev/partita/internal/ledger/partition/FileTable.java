package dev.partita.internal.ledger.partition;

import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.PartitionIds;
import java.util.Optional;

/** Which partition publishes each output file of a plan. */
public final class FileTable {

    private final Sql sql;

    public FileTable(Sql sql) {
        this.sql = sql;
    }

    /** Reserves the path for the partition. If another of its plan has it already, returns that one's name. */
    public Optional<String> reserve(long partition, String path) {
        return sql.releasingConnection(once -> once.of("""
                with reserved as (
                    insert into partita_file as file (plan_id, path, partition_id) values (:plan, :path, :partition)
                    on conflict (plan_id, path) do update set partition_id = file.partition_id
                    returning partition_id)
                select name from partita_partition where id = (select partition_id from reserved) and id <> :partition
                """)
                .param("plan", PartitionIds.planOf(partition))
                .param("path", path)
                .param("partition", partition)
                .query(String.class)
                .optional());
    }
}
