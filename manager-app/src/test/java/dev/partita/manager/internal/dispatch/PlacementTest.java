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
            @ForAll("seats") List<Placement.Seat> seats,
            @ForAll @IntRange(max = 500) int count,
            @ForAll @IntRange(max = 1_000) int first) {
        List<String> dealt = Placement.deal(
                Distribution.ROUND_ROBIN,
                LongStream.range(first, (long) first + count).boxed().toList(),
                seats);

        assertThat(dealt).hasSize(count);
        assertThat(seats)
                .allSatisfy(seat -> assertThat(Collections.frequency(dealt, seat.node()))
                        .isBetween(count / seats.size(), count / seats.size() + 1));
    }

    @Property(seed = "2", tries = 200)
    void leastLoadedOverfillsNoWorkerWhileAnotherHasAFreeSlot(
            @ForAll("seats") List<Placement.Seat> seats, @ForAll @IntRange(max = 100) int count) {
        List<String> dealt = Placement.deal(
                Distribution.LEAST_LOADED, LongStream.range(0, count).boxed().toList(), seats);

        ToIntFunction<Placement.Seat> free =
                seat -> seat.slots() - seat.load() - Collections.frequency(dealt, seat.node());
        boolean overfilled = seats.stream().anyMatch(seat -> dealt.contains(seat.node()) && free.applyAsInt(seat) < 0);
        assertThat(overfilled && seats.stream().anyMatch(seat -> free.applyAsInt(seat) > 0))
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
                demands.stream().map(demand -> new FairShare.Bid(0, demand)).toList());

        assertThat(share).isBetween(Math.max(1, slots / (demands.size() + 1)), slots);
        assertThat(share
                        + demands.stream()
                                .mapToInt(demand -> Math.min(demand, share))
                                .sum())
                .isBetween(slots, slots + demands.size());
    }

    @Test
    void aHigherPriorityIsServedFirstAndALowerOneNotHeeded() {
        assertThat(FairShare.of(8, 0, List.of(new FairShare.Bid(1, 3), new FairShare.Bid(-1, 100))))
                .isEqualTo(5);
        assertThat(FairShare.of(8, 0, List.of(new FairShare.Bid(1, 100)))).isZero();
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
    Arbitrary<List<Placement.Seat>> seats() {
        return Combinators.combine(
                        Arbitraries.strings().alpha().ofLength(3),
                        Arbitraries.integers().between(1, 16),
                        Arbitraries.integers().between(0, 20))
                .as(Placement.Seat::new)
                .list()
                .uniqueElements(Placement.Seat::node)
                .ofMinSize(1)
                .ofMaxSize(8);
    }
}
