package dev.partita.system.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.node.NodeTable;
import dev.partita.internal.ledger.partition.AttemptTable;
import dev.partita.internal.ledger.partition.AttemptTable.Claimant;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.ledger.partition.PlanTable;
import dev.partita.internal.ledger.sql.Sql;
import dev.partita.internal.model.Checkpoint;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Counts;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.model.PolicyDraft;
import dev.partita.internal.model.Verdict;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The base of tests that play the managers and workers themselves. Each starts with an empty ledger. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class CoreTest {

    static final String STEP = "work";
    private static final Duration LEASE = Duration.ofHours(1);

    final Ledger ledger = IdleNode.bean(Ledger.class);
    final BatchRepository batch = IdleNode.bean(BatchRepository.class);
    final JdbcClient jdbc = JdbcClient.create(batch.dataSource());
    final NodeId manager = NodeId.random();

    // Unlike the ledger's own, these tables join an OpenTransaction, and wait for a lock without a time limit.
    private final Sql joined = new Sql(batch.dataSource(), batch.tablePrefix());
    final AttemptTable joinedAttempts = new AttemptTable(joined, batch.contexts());
    final PartitionTable joinedPartitions = new PartitionTable(joined, joined, batch);
    final PlanTable joinedPlans = new PlanTable(joined);

    @BeforeEach
    void emptyTheLedger() {
        jdbc.sql("""
                create table if not exists effect (text text);
                delete from effect; delete from partita_run; delete from partita_partition;
                delete from partita_attempt; delete from partita_tally; delete from partita_node
                """).update();
        joinAsManager(manager);
    }

    StoredPlan plan(int partitions) {
        return plan(partitions, policy -> {});
    }

    StoredPlan plan(int partitions, Consumer<PolicyDraft> settings) {
        PolicyDraft draft = new PolicyDraft();
        settings.accept(draft);
        return new StoredPlan(manager, partitions, draft.toPolicy());
    }

    NodeId joinAsManager(NodeId node) {
        ledger.nodes().renew(node, "manager", null, LEASE, true, null);
        return node;
    }

    Claimant worker(String name) {
        return worker(name, 2, "default", STEP);
    }

    /** Joins a worker, or renews its lease. Its name is also its id. */
    Claimant worker(String name, int slots, String pool, String step) {
        NodeId node = new NodeId(name);
        ledger.nodes()
                .renew(
                        node,
                        name,
                        null,
                        LEASE,
                        false,
                        new NodeTable.WorkerReport(pool, List.of(step), slots, 0, false));
        return new Claimant(node, name, null, pool, () -> List.of(step));
    }

    void declareLost(NodeId node) {
        assertThat(ledger.nodes().expire(new NodeTable.Silence(node.value(), "", Duration.ZERO, LEASE, false)))
                .isTrue();
    }

    /** Returns how a manager would end the attempts of lost workers just now. */
    List<Ending> takeovers() {
        return ledger.attempts().orphaned().stream()
                .map(orphan -> Ending.lost(orphan, "Its worker was lost"))
                .toList();
    }

    void takeOverFrom(Claimant worker) {
        declareLost(worker.node());
        assertThat(ledger.attempts().end(takeovers())).isPositive();
    }

    int end(Claim claim, Outcome outcome) {
        return ledger.attempts().end(List.of(ending(claim, outcome)));
    }

    static Ending ending(Claim claim, Outcome outcome) {
        Verdict verdict =
                Verdict.of(outcome, claim.failureCounts(), claim.terms().policy());
        return new Ending(claim.key(), outcome, verdict, 0, null, null);
    }

    /** Writes one item and stores its checkpoint, in this thread's transaction if it has one. */
    boolean writeChunk(Claim claim, String context) {
        jdbc.sql("insert into effect values (?)").param(context).update();
        return ledger.attemptFence().store(new Checkpoint(claim, oneMoreItem(claim), context, null), true);
    }

    static Counts oneMoreItem(Claim claim) {
        return claim.counts().plus(new Counts(1, 1, 0, 1, 0, 0, 0));
    }

    List<String> effects() {
        return jdbc.sql("select text from effect").query(String.class).list();
    }
}
