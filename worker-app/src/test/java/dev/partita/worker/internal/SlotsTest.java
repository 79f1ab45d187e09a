package dev.partita.worker.internal;

import static dev.partita.internal.model.PartitionState.COMPLETED;
import static dev.partita.internal.model.PartitionState.RETURNED;
import static dev.partita.internal.model.PartitionState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.partita.internal.ledger.fixture.IdleNode;
import dev.partita.internal.ledger.fixture.LedgerTest;
import dev.partita.internal.ledger.fixture.StoredPlan;
import dev.partita.internal.model.Claim;
import dev.partita.internal.model.Outcome;
import dev.partita.worker.internal.attempt.Attempt;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A worker's two slots, with real claims and steps that end when the test says so. */
class SlotsTest extends LedgerTest {

    private final HeldSteps steps = IdleNode.bean(HeldSteps.class);
    private final OutcomeRecorder recorder = IdleNode.bean(OutcomeRecorder.class);
    private final Slots slots = IdleNode.fresh(Slots.class);

    @BeforeEach
    void open() {
        slots.resize(2);
        slots.open();
    }

    @AfterEach
    void endWhatRuns() {
        slots.close();
        await().until(() -> {
            steps.endAll();
            return slots.running().isEmpty();
        });
        recorder.flushAtShutdown();
    }

    @Test
    void noMoreRunThanThereAreSlotsAndTheNextStartsWhenOneEnds() {
        StoredPlan plan = plan(4);
        List<Claim> claims = add(plan);
        assertThat(running()).containsExactlyInAnyOrder("p0", "p1");
        assertThat(slots.hasRoomFor(1)).isFalse();

        steps.end(claims.get(0), Outcome.COMPLETED);
        steps.awaitStart(claims.get(2));

        assertThat(running()).containsExactlyInAnyOrder("p1", "p2");
        assertThat(recorded(plan).states()).containsExactly(COMPLETED, RUNNING, RUNNING, RUNNING);
    }

    @Test
    void whoeverWaitsForRoomIsWokenWhenAnAttemptEnds() {
        List<Claim> claims = add(plan(2));
        CompletableFuture<Boolean> room = new CompletableFuture<>();
        Thread consumer = new Thread(() -> room.complete(slots.awaitRoomFor(1, Duration.ofHours(1))));
        consumer.setDaemon(true);
        consumer.start();
        await().until(() -> consumer.getState() == Thread.State.TIMED_WAITING);

        steps.end(claims.get(0), Outcome.COMPLETED);

        assertThat(room.join()).isTrue();
        assertThat(slots.free()).isEqualTo(1);
    }

    @Test
    void moreSlotsStartTheBacklogAtOnce() {
        add(plan(4));

        slots.resize(3);

        assertThat(running()).containsExactlyInAnyOrder("p0", "p1", "p2");
    }

    @Test
    void fewerSlotsStopNothingAndAreNotRefilled() {
        List<Claim> claims = add(plan(3));

        slots.resize(1);
        assertThat(slots.running()).hasSize(2).allMatch(attempt -> attempt.stopAs() == null);
        steps.end(claims.get(0), Outcome.COMPLETED);

        await().until(() -> !running().contains("p0"));
        assertThat(running()).containsExactly("p1");
    }

    @Test
    void thereAreNoMoreSlotsThanConnections() {
        slots.resize(IdleNode.CONNECTIONS + 1);

        assertThat(slots.size()).isEqualTo(IdleNode.CONNECTIONS);
    }

    @Test
    void aDrainHandsTheBacklogBackAndAsksWhatRunsToStop() {
        StoredPlan plan = plan(3);
        add(plan);

        slots.drain(true);

        assertThat(slots.running()).extracting(Attempt::stopAs).containsExactly(Outcome.DRAINED, Outcome.DRAINED);
        assertThat(recorded(plan).states()).containsExactly(RUNNING, RUNNING, RETURNED);
        assertThat(plan.outcomes()).containsExactly("OPEN", "OPEN");
    }

    @Test
    void aPartitionWithoutFailoverIsLeftToFinishAtAShutdown() {
        List<Claim> claims = add(plan(1, policy -> policy.setFailover(false)));

        slots.close();

        assertThat(slots.running()).singleElement().matches(attempt -> attempt.stopAs() == null);
        assertThat(slots.awaitIdle(Duration.ZERO)).isFalse();
        steps.end(claims.get(0), Outcome.COMPLETED);
        assertThat(slots.awaitIdle(Duration.ofHours(1))).isTrue();
    }

    @Test
    void aDrainedWorkerHandsEveryClaimBackUntilItIsResumed() {
        StoredPlan plan = plan(1);
        slots.drain(true);

        add(plan);
        assertThat(slots.free()).isZero();
        assertThat(recorded(plan).states()).containsExactly(RETURNED);

        slots.drain(false);
        add(plan);
        assertThat(running()).containsExactly("p0");
    }

    @Test
    void aClaimThatWaitsTooLongForASlotIsHandedBack() {
        StoredPlan plan = plan(3);
        add(plan);

        await().until(() -> {
            slots.handBackStale();
            return recorded(plan).states().contains(RETURNED);
        });

        assertThat(plan.states()).containsExactly(RUNNING, RUNNING, RETURNED);
    }

    @Test
    void ofTwoPartitionsThatKeepLosingWorkersOnlyOneRunsHere() {
        StoredPlan plan = plan(2);
        for (String name : List.of("first", "second")) {
            plan.queue();
            plan.claim(worker(name));
            takeOverFrom(worker(name));
        }

        add(plan);

        assertThat(running()).containsExactly("p0");
        assertThat(recorded(plan).states()).containsExactly(RUNNING, RETURNED);
    }

    @Test
    void aCancelledAttemptGivesUpItsSlotWhileItsStepStillRuns() {
        StoredPlan plan = plan(2);
        slots.resize(1);
        List<Claim> claims = add(plan);
        steps.awaitStart(claims.get(0));
        Attempt stuck = slots.running().get(0);

        slots.cancel(stuck, stuck.lost("It is stuck"));

        steps.awaitStart(claims.get(1));
        assertThat(stuck.isCancelled()).isTrue();
        assertThat(running()).containsExactly("p1");
        assertThat(recorded(plan).outcomes()).containsExactly("LOST", "OPEN");
    }

    private List<Claim> add(StoredPlan plan) {
        plan.queue();
        List<Claim> claims = plan.claim(worker("a"));
        slots.add(claims);
        return claims;
    }

    private List<String> running() {
        return slots.running().stream().map(attempt -> attempt.claim().name()).toList();
    }

    private StoredPlan recorded(StoredPlan plan) {
        recorder.flushAtShutdown();
        return plan;
    }
}
