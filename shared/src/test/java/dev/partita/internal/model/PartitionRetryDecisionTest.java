package dev.partita.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PartitionRetryDecisionTest {

    private static final PartitionRetryDecision.FailureCounts NONE = new PartitionRetryDecision.FailureCounts(0, 0);

    @Property(seed = "1", tries = 200)
    void aPartitionFailsAfterExactlyItsRetriesHoweverOftenItIsDrained(
            @ForAll @IntRange(max = 20) int retries, @ForAll Random random) {
        Policy policy = policy(draft -> draft.setRetries(retries));
        PartitionRetryDecision decision = new PartitionRetryDecision(PartitionState.RETURNED, Duration.ZERO, NONE);
        int failures = 0;
        while (decision.state() == PartitionState.RETURNED) {
            boolean fails = random.nextBoolean();
            failures += fails ? 1 : 0;
            decision = PartitionRetryDecision.of(
                    fails ? Outcome.FAILED : Outcome.DRAINED, decision.failureCounts(), policy);
        }
        assertThat(decision.state()).isEqualTo(PartitionState.FAILED);
        assertThat(failures).isEqualTo(retries + 1);
    }

    @Test
    void takeoversSpendNoRetryButAreBoundedUnlessThereIsProgress() {
        Policy policy = policy(draft -> draft.setMaxTakeovers(2));
        PartitionRetryDecision.FailureCounts twiceLost = new PartitionRetryDecision.FailureCounts(0, 2);

        assertThat(PartitionRetryDecision.of(Outcome.LOST, NONE, policy))
                .isEqualTo(new PartitionRetryDecision(
                        PartitionState.RETURNED, Duration.ZERO, new PartitionRetryDecision.FailureCounts(0, 1)));
        assertThat(PartitionRetryDecision.of(Outcome.LOST, twiceLost, policy).state())
                .isEqualTo(PartitionState.FAILED);
        assertThat(PartitionRetryDecision.of(Outcome.LOST, twiceLost.afterProgress(), policy)
                        .state())
                .isEqualTo(PartitionState.RETURNED);
    }

    @Test
    void backOffGrowsUpToItsCeilingWithoutOverflowing() {
        Policy policy = policy(draft -> {
            draft.setRetries(Integer.MAX_VALUE);
            draft.setRetryMultiplier(2);
            draft.setMaxRetryInterval(Duration.ofSeconds(5));
        });
        assertThat(Stream.of(0, 1, 2, 3, 5_000)
                        .map(failures -> PartitionRetryDecision.of(
                                        Outcome.FAILED, new PartitionRetryDecision.FailureCounts(failures, 0), policy)
                                .delay()
                                .toSeconds()))
                .containsExactly(1L, 2L, 4L, 5L, 5L);
    }

    private static Policy policy(Consumer<PolicyDraft> settings) {
        PolicyDraft draft = new PolicyDraft();
        settings.accept(draft);
        return draft.toPolicy();
    }
}
