package dev.partita.internal.ledger.partition;

import static dev.partita.internal.model.PartitionState.RETURNED;
import static dev.partita.internal.model.PartitionState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.Distribution;
import dev.partita.internal.ledger.fixture.LedgerTest;
import dev.partita.internal.ledger.fixture.OpenTransaction;
import dev.partita.internal.ledger.fixture.StoredPlan;
import dev.partita.internal.ledger.partition.AttemptTable.Claimant;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Who may claim a partition, and what happens when a claim meets another write. */
class ClaimTest extends LedgerTest {

    @Test
    void aSecondClaimNeitherWaitsForTheFirstNorWins() {
        StoredPlan plan = plan(1);
        plan.queue();
        Claimant winner = worker("a");

        try (OpenTransaction first = new OpenTransaction()) {
            assertThat(first.get(() -> claimJoined(plan, winner))).hasSize(1);
            assertThat(plan.claim(worker("b"))).isEmpty();
            first.commit();
        }

        assertThat(plan.claim(worker("b"))).isEmpty();
        assertThat(plan.outcomes()).containsExactly("OPEN");
        assertThat(ledger.attempts().openOn(winner.node())).hasSize(1);
    }

    @Test
    void aClaimThatTheDatabaseUndoesCannotWriteUnderItsSuccessorsNumber() {
        StoredPlan plan = plan(1);
        plan.queue();
        Claimant first = worker("a");
        Claim undone;
        try (OpenTransaction claim = new OpenTransaction()) {
            undone = claim.get(() -> claimJoined(plan, first)).get(0);
            claim.rollback();
        }

        Claim successor = plan.claim(worker("b")).get(0);

        assertThat(successor.key().number()).isEqualTo(undone.key().number());
        assertThat(writeChunk(undone, "stale")).isFalse();
        assertThat(ledger.attemptFence().storeContext(undone, "stale")).isFalse();
        assertThat(ledger.attemptFence().finish(List.of(finishedMark(undone)))).isEmpty();
        assertThat(end(undone, Outcome.COMPLETED)).isZero();
        ledger.attempts().handBack(List.of(undone.key()), Duration.ZERO);
        assertThat(plan.states()).containsExactly(RUNNING);
        assertThat(writeChunk(successor, "item 1")).isTrue();
    }

    @Test
    void workersThatClaimSideBySideGetEachPartitionOnce() {
        StoredPlan plan = plan(200);
        plan.queue();
        ExecutorService threads = Executors.newCachedThreadPool();

        List<CompletableFuture<List<Long>>> workers = IntStream.range(0, 4)
                .mapToObj(number -> worker("w" + number))
                .map(worker -> CompletableFuture.supplyAsync(() -> claimUntilNoneIsLeft(worker), threads))
                .toList();
        threads.shutdown();

        assertThat(workers.stream().flatMap(worker -> worker.join().stream()))
                .containsExactlyInAnyOrderElementsOf(plan.partitions());
        assertThat(plan.states()).containsOnly(RUNNING);
    }

    @Test
    void aRecallThatWaitsForAClaimLeavesThePartitionRunning() {
        StoredPlan plan = plan(1);
        plan.queue();
        Claimant worker = worker("a");

        try (OpenTransaction claim = new OpenTransaction()) {
            claim.get(() -> claimJoined(plan, worker));
            var recall = claim.blocks(() -> {
                joinedPartitions.recall(plan.token, plan.id);
                return plan.states();
            });
            claim.commit();

            assertThat(recall.join()).containsExactly(RUNNING);
        }
    }

    @Test
    void aClaimDuringARecallWinsNothing() {
        StoredPlan plan = plan(1);
        plan.queue();

        try (OpenTransaction recall = new OpenTransaction()) {
            recall.run(() -> joinedPartitions.recall(plan.token, plan.id));
            assertThat(plan.claim(worker("a"))).isEmpty();
            recall.commit();
        }

        assertThat(plan.claim(worker("a"))).isEmpty();
        assertThat(plan.states()).containsExactly(RETURNED);
    }

    @Test
    void aStopThatWaitsForAClaimTellsTheWorkerToStop() {
        StoredPlan plan = plan(1);
        plan.queue();
        Claimant worker = worker("a");

        try (OpenTransaction claim = new OpenTransaction()) {
            claim.get(() -> claimJoined(plan, worker));
            var stop = claim.blocks(() -> joinedPartitions.stop(plan.id, plan.partitions()));
            claim.commit();
            assertThat(stop.join()).isEqualTo(1);
        }

        assertThat(plan.states()).containsExactly(RUNNING);
        assertThat(plan.stepStatuses()).containsExactly("STARTED");
        assertThat(ledger.attempts().openOn(worker.node())).singleElement().matches(AttemptTable.Open::shouldStop);
    }

    @Test
    void onlyAWorkerOfThePoolThatHasTheStepClaims() {
        StoredPlan plan = plan(1);
        plan.queue();

        assertThat(plan.claim(worker("a", 2, "other", STEP))).isEmpty();
        assertThat(plan.claim(worker("b", 2, "default", "other"))).isEmpty();
        assertThat(plan.claim(worker("c"))).hasSize(1);
    }

    @Test
    void nothingIsClaimedOfARunThatIsPausedOrStoppingOrOfAPlanThatIsHalting() {
        StoredPlan paused = plan(1);
        StoredPlan stopping = plan(1);
        StoredPlan halting = plan(1);
        List.of(paused, stopping, halting).forEach(StoredPlan::queue);
        ledger.runs().setPaused(paused.token.run(), true);
        ledger.runs().requestStop(stopping.token.run());
        ledger.plans().halt(halting.token, halting.id);

        assertThat(claimUntilNoneIsLeft(worker("a"))).isEmpty();
        ledger.runs().setPaused(paused.token.run(), false);
        assertThat(claimUntilNoneIsLeft(worker("a"))).isEqualTo(paused.partitions());
    }

    @Test
    void anOverduePartitionGoesToAnotherWorkerUnlessItIsPinned() {
        StoredPlan preferred = plan(1);
        StoredPlan pinned = plan(1, policy -> policy.setDistribution(Distribution.ROUND_ROBIN));
        dealToA(preferred, Duration.ofMinutes(-1));
        dealToA(pinned, Duration.ofMinutes(-1));

        assertThat(claimUntilNoneIsLeft(worker("b"))).isEqualTo(preferred.partitions());
        assertThat(claimUntilNoneIsLeft(worker("a"))).isEqualTo(pinned.partitions());
    }

    @Test
    void aPartitionIsLeftToItsRequestUntilThatIsOverdue() {
        StoredPlan plan = plan(1);
        dealToA(plan, Duration.ofHours(1));

        assertThat(claimUntilNoneIsLeft(worker("a"))).isEmpty();
        assertThat(plan.claim(worker("b"))).isEmpty();
        assertThat(plan.claim(worker("a"))).hasSize(1);
    }

    private void dealToA(StoredPlan plan, Duration dueIn) {
        var assignment = new PartitionTable.Assignment(plan.partition(0), "a");
        ledger.partitions().queue(plan.token, plan.row, plan.execution.getId(), List.of(assignment), dueIn, false);
    }

    private List<Claim> claimJoined(StoredPlan plan, Claimant worker) {
        return joinedAttempts.claim(worker, UUID.randomUUID(), plan.request());
    }

    private List<Long> claimUntilNoneIsLeft(Claimant worker) {
        List<Long> won = new ArrayList<>();
        List<Claim> claims;
        do {
            claims = ledger.attempts().claimDue(worker, UUID.randomUUID(), 3);
            claims.forEach(claim -> won.add(claim.key().partition()));
        } while (!claims.isEmpty());
        return won;
    }
}
