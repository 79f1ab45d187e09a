package dev.partita.internal.springbatch.file;

import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.PartitionIds;
import java.util.Optional;

/** Which partition publishes each file of a plan, and how far the publication of a file on a plain path has come. */
public final class FileTable {

    /** The names are stored. */
    public enum Stage {
        /** The copy may have been moved into place for the step's listeners, and may lack its footer. */
        SHOWN,
        /** Its writer has closed it, and only the rename is left. */
        WHOLE,
        PUBLISHED
    }

    public record Mark(long copy, Stage stage) {}

    private final Sql sql;

    public FileTable(LedgerSql ledger) {
        this.sql = ledger.own();
    }

    public PublishedFileTable published() {
        return new PublishedFileTable(sql);
    }

    /** Reserves the path for the partition, and throws if another of its plan has it already. */
    public void reserve(long partition, String path) {
        sql.releasingConnection(once -> once.of("""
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
                        .optional())
                .ifPresent(other -> {
                    throw new IllegalStateException(
                            "Partition '%s' has the output file %s already. Give each partition a file of its own, as by putting its name in the file's."
                                    .formatted(other, path));
                });
    }

    /** Notes that a path which a partition has reserved begins with content from before. */
    void noteOlderContent(long partition, int redos, String path) {
        sql.releasingConnection(
                once -> once.of("update partita_file set appended_in = ? where plan_id = ? and path = ?")
                        .params(redos, PartitionIds.planOf(partition), path)
                        .update());
    }

    /** Returns false if a later copy in that hidden folder has a mark already. */
    public boolean mark(long run, String folder, Mark mark) {
        return sql.releasingConnection(once -> once.of("""
                        insert into partita_file_mark as mark (run_id, folder, copy, stage) values (?, ?, ?, ?)
                        on conflict (run_id, folder) do update set copy = excluded.copy, stage = excluded.stage
                        where mark.copy <= excluded.copy
                        """)
                        .params(run, folder, mark.copy(), mark.stage().name())
                        .update()
                == 1);
    }

    public Optional<Mark> markOf(long run, String folder) {
        return sql.releasingConnection(once -> once.of(
                        "select copy, stage from partita_file_mark where run_id = ? and folder = ?")
                .params(run, folder)
                .query((row, n) -> new Mark(row.getLong(1), Stage.valueOf(row.getString(2))))
                .optional());
    }
}
