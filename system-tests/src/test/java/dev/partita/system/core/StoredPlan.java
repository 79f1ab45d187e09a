package dev.partita.system.core;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.internal.ledger.Ledger;
import dev.partita.internal.ledger.partition.AttemptTable.Claimant;
import dev.partita.internal.ledger.partition.PartitionTable;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.NodeId;
import dev.partita.internal.model.OwnershipToken;
import dev.partita.internal.model.PartitionIds;
import dev.partita.internal.model.PartitionState;
import dev.partita.internal.model.Plan;
import dev.partita.internal.model.Policy;
import dev.partita.internal.model.Tally;
import dev.partita.internal.springbatch.repository.BatchRepository;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInstance;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A started run with one open plan. Its partitions are numbered from 0, and start with the context "planned". */
final class StoredPlan {

    private final Ledger ledger = IdleNode.bean(Ledger.class);
    private final BatchRepository batch = IdleNode.bean(BatchRepository.class);
    private final JdbcClient jdbc = JdbcClient.create(batch.dataSource());
    private final int size;

    final JobExecution execution;
    final OwnershipToken token;
    final Plan row;
    final long id;

    StoredPlan(NodeId owner, int size, Policy policy) {
        this.size = size;
        execution = newExecution(batch.plain().createJobInstance("job-" + UUID.randomUUID(), new JobParameters()));
        token = ledger.ownership().launch(execution, owner).orElseThrow();
        id = ledger.plans()
                .create(token, "split", 1, CoreTest.STEP, policy)
                .orElseThrow()
                .id();
        List<PartitionTable.Draft> drafts = IntStream.range(0, size)
                .mapToObj(number -> new PartitionTable.Draft("p" + number, "planned", Map.of()))
                .toList();
        assertThat(ledger.partitions().insert(token, partition(0), drafts)).isTrue();
        row = ledger.plans().open(token, id, policy, 0).orElseThrow();
    }

    JobExecution newExecution(JobInstance instance) {
        return batch.plain().createJobExecution(instance, new JobParameters(), new ExecutionContext());
    }

    long partition(int number) {
        return PartitionIds.of(id, number + 1L);
    }

    List<Long> partitions() {
        return IntStream.range(0, size).mapToObj(this::partition).toList();
    }

    /** Queues, for any worker, every partition that can be queued. */
    List<PartitionTable.Queued> queue() {
        return queue(ledger.partitions(), token, execution);
    }

    List<PartitionTable.Queued> queue(PartitionTable table, OwnershipToken owner, JobExecution current) {
        List<PartitionTable.Assignment> assignments = partitions().stream()
                .map(partition -> new PartitionTable.Assignment(partition, null))
                .toList();
        return table.queue(owner, row, current.getId(), assignments, Duration.ZERO);
    }

    /** Returns a request for all partitions. */
    long[] request() {
        return partitions().stream().mapToLong(Long::longValue).toArray();
    }

    List<Claim> claim(Claimant worker) {
        return ledger.attempts().claim(worker, UUID.randomUUID(), request()).stream()
                .sorted(Comparator.comparingLong(claim -> claim.key().partition()))
                .toList();
    }

    /** Queues and claims the only partition. */
    Claim startOn(Claimant worker) {
        queue();
        List<Claim> claims = claim(worker);
        assertThat(claims).hasSize(1);
        return claims.get(0);
    }

    Tally tally() {
        return ledger.plans().tally(id);
    }

    /** Returns each partition's state, and checks that the tally says the same. */
    List<PartitionState> states() {
        List<PartitionState> states =
                column("select state from partita_partition where plan_id = ? order by id").stream()
                        .map(PartitionState::valueOf)
                        .toList();
        Map<PartitionState, Long> counted = states.stream().collect(groupingBy(state -> state, counting()));
        Tally tally = tally();
        for (PartitionState state : PartitionState.values()) {
            assertThat(tally.of(state)).as("the tally of %s", state).isEqualTo(counted.getOrDefault(state, 0L));
        }
        return states;
    }

    /** Returns the outcomes of all attempts, by partition and number. */
    List<String> outcomes() {
        return column("""
                select coalesce(outcome, 'OPEN') from partita_attempt join partita_partition on id = partition_id
                where plan_id = ? order by id, number
                """);
    }

    /** Returns what Spring Batch's tables say of each partition that has been dispatched. */
    List<String> stepStatuses() {
        return column("""
                select status from partita_partition join batch_step_execution using (step_execution_id)
                where plan_id = ? order by id
                """);
    }

    /** Returns the worker to which each queued partition has been dealt. */
    List<String> dealtTo() {
        return column("select node_id from partita_partition where plan_id = ? and state = 'QUEUED' order by id");
    }

    private List<String> column(String query) {
        return jdbc.sql(query).param(id).query(String.class).list();
    }
}
