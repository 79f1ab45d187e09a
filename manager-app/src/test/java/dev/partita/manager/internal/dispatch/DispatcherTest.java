package dev.partita.manager.internal.dispatch;

import static dev.partita.internal.model.PartitionState.COMPLETED;
import static dev.partita.internal.model.PartitionState.QUEUED;
import static dev.partita.internal.model.PartitionState.RETURNED;
import static dev.partita.internal.model.PartitionState.RUNNING;
import static dev.partita.internal.model.PartitionState.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.Distribution;
import dev.partita.internal.ledger.fixture.IdleNode;
import dev.partita.internal.ledger.fixture.LedgerTest;
import dev.partita.internal.ledger.fixture.StoredPlan;
import dev.partita.internal.ledger.partition.AttemptTable.Claimant;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Outcome;
import dev.partita.internal.transport.Address;
import dev.partita.internal.transport.PartitionRequest;
import dev.partita.internal.transport.Transport;
import dev.partita.manager.internal.run.OwnedRun;
import dev.partita.manager.internal.run.OwnedRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What one round of dispatch queues and sends. Each round has a new dispatcher, so that no measured rate widens it. */
class DispatcherTest extends LedgerTest {

    private static final Address POOL = Address.ofPool("default");

    private final Cluster cluster = IdleNode.fresh(Cluster.class);
    private final OwnedRuns runs = IdleNode.fresh(OwnedRuns.class);
    private final List<Address> addresses = new ArrayList<>();
    private final List<Long> requested = new ArrayList<>();

    private final Transport broker = new Transport() {
        @Override
        public boolean isUp() {
            return true;
        }

        @Override
        public boolean reachesNodes() {
            return true;
        }

        @Override
        public void send(Address to, Object message) {
            addresses.add(to);
            ((PartitionRequest) message).partitions().forEach(item -> requested.add(item.id()));
        }
    };

    @Test
    void nothingIsQueuedWithoutAWorkerThatFits() {
        StoredPlan plan = plan(2);
        worker("a", 2, "other", STEP);
        worker("b", 2, "default", "other");

        dispatch(plan, broker);

        assertThat(plan.states()).containsOnly(WAITING);
        assertThat(requested).isEmpty();
    }

    @Test
    void onePartitionForEachSlotIsRequestedFromThePoolAndNeverAgain() {
        StoredPlan plan = plan(5);
        worker("a");
        worker("b");

        dispatch(plan, broker);
        dispatch(plan, broker);

        assertThat(plan.states()).containsExactly(QUEUED, QUEUED, QUEUED, QUEUED, WAITING);
        assertThat(addresses).containsExactly(POOL, POOL);
        assertThat(requested).isEqualTo(plan.partitions().subList(0, 4));
    }

    @Test
    void aFreeSlotGoesToAReturnedPartitionBeforeOneThatWaits() {
        StoredPlan plan = plan(4);
        Claimant worker = worker("a");
        dispatch(plan, broker);
        List<Claim> claims = plan.claim(worker);

        end(claims.get(1), Outcome.DRAINED);
        dispatch(plan, broker);
        assertThat(plan.states()).containsExactly(RUNNING, QUEUED, WAITING, WAITING);

        end(claims.get(0), Outcome.COMPLETED);
        dispatch(plan, broker);
        assertThat(plan.states()).containsExactly(COMPLETED, QUEUED, QUEUED, WAITING);
    }

    @Test
    void aPoolWithAWorkerThatLacksTheStepIsAddressedWorkerByWorker() {
        StoredPlan plan = plan(2);
        worker("a");
        worker("b", 2, "default", "other");

        dispatch(plan, broker);

        assertThat(addresses).containsExactly(Address.ofWorker("a"));
        assertThat(plan.dealtTo()).containsExactly("a", "a");
    }

    @Test
    void withoutABrokerPartitionsAreDealtByFreeSlotsAndAreDueAtOnce() {
        StoredPlan plan = plan(4);
        Claimant large = worker("a", 3, "default", STEP);
        worker("b", 1, "default", STEP);

        dispatch(plan, Transport.NONE);

        assertThat(plan.dealtTo()).containsExactlyInAnyOrder("a", "a", "a", "b");
        assertThat(ledger.attempts().claimDue(large, UUID.randomUUID(), 3)).hasSize(3);
    }

    @Test
    void withoutFailoverEachRequestNamesOnePartition() {
        StoredPlan plan = plan(2, policy -> policy.setFailover(false));
        worker("a");

        dispatch(plan, broker);

        assertThat(addresses).containsExactly(POOL, POOL);
        assertThat(requested).isEqualTo(plan.partitions());
    }

    @Test
    void anOperatorsLowerCapRecallsWhatIsQueuedAndThenHolds() {
        StoredPlan plan = plan(4, policy -> policy.setMaxConcurrency(3));
        worker("a", 8, "default", STEP);
        dispatch(plan, broker);
        assertThat(plan.states()).containsExactly(QUEUED, QUEUED, QUEUED, WAITING);

        ledger.runs().setMaxConcurrency(plan.token.run(), 1);
        dispatch(plan, broker);
        dispatch(plan, broker);

        assertThat(plan.states()).containsExactly(QUEUED, RETURNED, RETURNED, WAITING);
    }

    @Test
    void plansOfEqualPriorityShareTheSlots() {
        StoredPlan first = plan(10);
        StoredPlan second = plan(10);
        worker("a", 6, "default", STEP);

        dispatch(first, broker);
        dispatch(second, broker);

        assertThat(first.tally().of(QUEUED)).isEqualTo(3);
        assertThat(second.tally().of(QUEUED)).isEqualTo(3);
    }

    @Test
    void aPlanOfHigherPriorityDisplacesWhatIsQueued() {
        StoredPlan routine = plan(2);
        worker("a");
        dispatch(routine, broker);
        assertThat(routine.states()).containsOnly(QUEUED);

        StoredPlan urgent = plan(2, policy -> policy.setPriority(1));
        dispatch(routine, broker);
        dispatch(urgent, broker);

        assertThat(routine.states()).containsOnly(RETURNED);
        assertThat(urgent.states()).containsOnly(QUEUED);
    }

    @Test
    void aPlanThatHasQueuedFarMoreThanItsShareMakesWayForANewOne() {
        StoredPlan large = plan(8);
        worker("a");
        large.queue();
        StoredPlan small = plan(1);

        dispatch(large, Transport.NONE);
        dispatch(small, Transport.NONE);
        dispatch(large, Transport.NONE);

        assertThat(large.tally().of(QUEUED)).isEqualTo(1);
        assertThat(small.states()).containsExactly(QUEUED);
    }

    @Test
    void roundRobinDealsInTurnAndDealsAnewWhenAWorkerIsLost() {
        StoredPlan plan = plan(4, policy -> policy.setDistribution(Distribution.ROUND_ROBIN));
        worker("a");
        Claimant leaving = worker("b");
        Dispatcher dispatcher = dispatcher(plan, broker);
        dispatcher.dispatch(plan.tally());
        dispatcher.dispatch(plan.tally());
        assertThat(plan.dealtTo()).containsExactly("b", "a", "b", "a");

        declareLost(leaving.node());
        cluster.refresh();
        dispatcher.dispatch(plan.tally());
        dispatcher.dispatch(plan.tally());

        assertThat(plan.dealtTo()).containsExactly("a", "a", "a", "a");
    }

    @Test
    void aLimitOnWorkersKeepsThePlanOnThoseItStoresAsMembers() {
        StoredPlan plan = plan(4, policy -> policy.setMaxWorkers(1));
        worker("a", 1, "default", STEP);
        worker("b", 2, "default", STEP);

        dispatch(plan, broker);

        assertThat(plan.dealtTo()).containsExactly("b", "b");
        assertThat(ledger.plans().of(plan.token.run()).get(0).members()).containsExactly("b");
    }

    @Test
    void aManagerThatHasBeenReplacedSendsNothing() {
        StoredPlan plan = plan(2);
        worker("a");
        Dispatcher dispatcher = dispatcher(plan, broker);
        assertThat(ledger.ownership().adopt(plan.token, manager, true)).isPresent();

        dispatcher.dispatch(plan.tally());

        assertThat(plan.states()).containsOnly(WAITING);
        assertThat(requested).isEmpty();
    }

    private void dispatch(StoredPlan plan, Transport transport) {
        dispatcher(plan, transport).dispatch(plan.tally());
    }

    private Dispatcher dispatcher(StoredPlan plan, Transport transport) {
        OwnedRun run = runs.acquire(() -> List.of(new OwnedRuns.Acquisition(plan.token, plan.execution)))
                .get(0);
        runs.refresh();
        cluster.refresh();
        return new Dispatcher(
                run, plan.row, plan.execution.getId(), false, ledger.partitions(), ledger.plans(), cluster, transport);
    }
}
