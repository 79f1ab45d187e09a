package dev.partita.manager.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.Distribution;
import dev.partita.internal.model.PolicyDraft;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PlacementTest {

    @Property(seed = "1", tries = 200)
    void roundRobinDealsEqualNumbersWhateverTheLoad(
            @ForAll("workers") List<Placement.WorkerLoad> workers,
            @ForAll @IntRange(max = 500) int count,
            @ForAll @IntRange(max = 1_000) int first) {
        List<String> dealt = Placement.assign(
                Distribution.ROUND_ROBIN,
                LongStream.range(first, (long) first + count).boxed().toList(),
                workers);

        assertThat(dealt).hasSize(count);
        assertThat(workers)
                .allSatisfy(worker -> assertThat(Collections.frequency(dealt, worker.node()))
                        .isBetween(count / workers.size(), count / workers.size() + 1));
    }

    @Property(seed = "2", tries = 200)
    void leastLoadedOverfillsNoWorkerWhileAnotherHasAFreeSlot(
            @ForAll("workers") List<Placement.WorkerLoad> workers, @ForAll @IntRange(max = 100) int count) {
        List<String> dealt = Placement.assign(
                Distribution.LEAST_LOADED, LongStream.range(0, count).boxed().toList(), workers);

        ToIntFunction<Placement.WorkerLoad> free =
                worker -> worker.slots() - worker.load() - Collections.frequency(dealt, worker.node());
        boolean overfilled =
                workers.stream().anyMatch(worker -> dealt.contains(worker.node()) && free.applyAsInt(worker) < 0);
        assertThat(overfilled && workers.stream().anyMatch(worker -> free.applyAsInt(worker) > 0))
                .isFalse();
    }

    @Property(seed = "3", tries = 200)
    void membersStayWhileTheyLiveAndTheDeadAreReplaced(
            @ForAll("nodes") List<String> before,
            @ForAll("nodes") List<String> after,
            @ForAll @IntRange(min = 1, max = 6) int limit) {
        List<String> former = Placement.members(List.of(), before, limit);
        List<String> members = Placement.members(former, after, limit);

        assertThat(members)
                .hasSize(Math.min(limit, after.size()))
                .isSubsetOf(after)
                .doesNotHaveDuplicates();
        assertThat(former.stream().filter(after::contains)).isSubsetOf(members);
    }

    @Property(seed = "4", tries = 300)
    void plansOfEqualPriorityLeaveNoSlotIdleAndNoneIsStarved(
            @ForAll @IntRange(min = 1, max = 100) int slots,
            @ForAll @Size(max = 6) List<@IntRange(max = 120) Integer> demands) {
        int share = FairShare.of(
                slots,
                0,
                demands.stream().map(demand -> new FairShare.Demand(0, demand)).toList());

        assertThat(share).isBetween(Math.max(1, slots / (demands.size() + 1)), slots);
        assertThat(share
                        + demands.stream()
                                .mapToInt(demand -> Math.min(demand, share))
                                .sum())
                .isBetween(slots, slots + demands.size());
    }

    @Test
    void aHigherPriorityIsServedFirstAndALowerOneNotHeeded() {
        assertThat(FairShare.of(8, 0, List.of(new FairShare.Demand(1, 3), new FairShare.Demand(-1, 100))))
                .isEqualTo(5);
        assertThat(FairShare.of(8, 0, List.of(new FairShare.Demand(1, 100)))).isZero();
    }

    @Property(seed = "5", tries = 300)
    void theWindowFillsTheSlotsKeepsTheCapAndIsBounded(
            @ForAll @IntRange(min = 1, max = 500) int slots,
            @ForAll @IntRange(max = 10_000_000) int perSecond,
            @ForAll @IntRange(min = 1, max = 100_000) int cap) {
        Window window = Window.of(new PolicyDraft().toPolicy(), slots, 2, perSecond, cap);

        assertThat(window.size()).isBetween(Math.min(slots, cap), Math.min(cap, slots + 10_000));
        assertThat(window.batch()).isBetween(1, window.size());
    }

    @Provide
    Arbitrary<List<String>> nodes() {
        return Arbitraries.of("a", "b", "c", "d", "e", "f", "g")
                .list()
                .uniqueElements()
                .ofMaxSize(7);
    }

    @Provide
    Arbitrary<List<Placement.WorkerLoad>> workers() {
        return Combinators.combine(
                        Arbitraries.strings().alpha().ofLength(3),
                        Arbitraries.integers().between(1, 16),
                        Arbitraries.integers().between(0, 20))
                .as(Placement.WorkerLoad::new)
                .list()
                .uniqueElements(Placement.WorkerLoad::node)
                .ofMinSize(1)
                .ofMaxSize(8);
    }
}
