package dev.partita.internal.ledger;

import dev.partita.internal.ledger.fence.AttemptFence;
import dev.partita.internal.ledger.fence.OpenCheckpointTable;
import dev.partita.internal.ledger.fence.RunFence;
import dev.partita.internal.ledger.file.FileTable;
import dev.partita.internal.ledger.history.LogTable;
import dev.partita.internal.ledger.history.TraceTable;
import dev.partita.internal.ledger.node.DumpTable;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.node.Server;
import dev.partita.internal.ledger.node.Sessions;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.Corrections;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.partition.Splits;
import dev.partita.internal.ledger.partition.StockPartitions;
import dev.partita.internal.ledger.query.PartitionSearch;
import dev.partita.internal.ledger.query.PlanResults;
import dev.partita.internal.ledger.query.StoredValues;
import dev.partita.internal.ledger.run.RunOwnership;
import dev.partita.internal.ledger.run.RunTable;
import dev.partita.internal.ledger.run.StepTable;
import dev.partita.internal.ledger.run.WarningTable;
import dev.partita.internal.ledger.schema.LedgerId;
import dev.partita.internal.ledger.sql.LedgerConnections;
import dev.partita.internal.ledger.sql.LedgerSql;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Encoding;
import dev.partita.internal.model.OwnershipToken;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * Gives access to the ledger's tables. Most statements run on Partita's own connection pool, so that they still run
 * when the application has used up its pool. A write that must commit together with the application's work joins the
 * application's transaction instead: {@code joined} names that here and in the table classes.
 */
public final class Ledger {

    private final UUID id;
    private final LedgerConnections connections;
    private final LedgerSql sql;
    private final Sql own;
    private final Sql joined;
    private final Sql heartbeat;

    Ledger(LedgerId id, LedgerConnections connections, LedgerSql sql) {
        this.id = id.value();
        this.connections = connections;
        this.sql = sql;
        this.own = sql.own();
        this.joined = sql.joined();
        this.heartbeat = sql.heartbeat();
    }

    public UUID id() {
        return id;
    }

    public Encoding encoding() {
        return own.encoding();
    }

    public Server server() {
        return new Server(own);
    }

    public LedgerConnections connections() {
        return connections;
    }

    public Sessions sessions() {
        return new Sessions(own);
    }

    /** These statements use the connection of the heartbeat, which must never wait for a busy pool. */
    public Sessions heartbeatSessions() {
        return new Sessions(heartbeat);
    }

    public NodeTable nodes() {
        return new NodeTable(sql);
    }

    public RunTable runs() {
        return new RunTable(sql);
    }

    /** These statements join the caller's transaction on the JobRepository's DataSource. */
    public RunOwnership ownership() {
        return new RunOwnership(sql);
    }

    /** These statements join the caller's transaction on the JobRepository's DataSource. */
    public StepTable steps() {
        return new StepTable(sql);
    }

    public RunFence runFence() {
        return new RunFence(sql);
    }

    public PlanTable plans() {
        return new PlanTable(sql);
    }

    public PartitionTable partitions() {
        return new PartitionTable(sql);
    }

    public StockPartitions stockPartitions(OwnershipToken token, List<Long> managerStepExecutions) {
        return new StockPartitions(own, token, managerStepExecutions);
    }

    public AttemptTable attempts() {
        return new AttemptTable(sql);
    }

    public AttemptFence attemptFence() {
        return new AttemptFence(sql);
    }

    public OpenCheckpointTable openCheckpoints() {
        return new OpenCheckpointTable(sql);
    }

    public Splits splits() {
        return new Splits(sql);
    }

    public Corrections corrections() {
        return new Corrections(sql);
    }

    public WarningTable warnings() {
        return new WarningTable(sql);
    }

    public FileTable files() {
        return new FileTable(sql);
    }

    public StoredValues values() {
        return new StoredValues(sql);
    }

    public PlanResults results() {
        return new PlanResults(sql);
    }

    public PartitionSearch search() {
        return new PartitionSearch(sql);
    }

    public LogTable logs() {
        return new LogTable(sql);
    }

    public DumpTable dumps() {
        return new DumpTable(sql);
    }

    public TraceTable traces() {
        return new TraceTable(sql);
    }

    /** For Spring Session, which has its own statements. */
    public JdbcOperations forLoginSessions() {
        return own.template();
    }
}
