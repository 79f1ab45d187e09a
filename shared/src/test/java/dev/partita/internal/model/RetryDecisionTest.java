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

class RetryDecisionTest {

    private static final RetryDecision.FailureCounts NONE = new RetryDecision.FailureCounts(0, 0);

    @Property(seed = "1", tries = 200)
    void aPartitionFailsAfterExactlyItsRetriesHoweverOftenItIsDrained(
            @ForAll @IntRange(max = 20) int retries, @ForAll Random random) {
        Policy policy = policy(draft -> draft.setRetries(retries));
        RetryDecision decision = new RetryDecision(PartitionState.RETURNED, Duration.ZERO, NONE);
        int failures = 0;
        while (decision.state() == PartitionState.RETURNED) {
            boolean fails = random.nextBoolean();
            failures += fails ? 1 : 0;
            decision = RetryDecision.of(fails ? Outcome.FAILED : Outcome.DRAINED, decision.failureCounts(), policy);
        }
        assertThat(decision.state()).isEqualTo(PartitionState.FAILED);
        assertThat(failures).isEqualTo(retries + 1);
    }

    @Test
    void takeoversSpendNoRetryButAreBoundedUnlessThereIsProgress() {
        Policy policy = policy(draft -> draft.setMaxTakeovers(2));
        RetryDecision.FailureCounts twiceLost = new RetryDecision.FailureCounts(0, 2);

        assertThat(RetryDecision.of(Outcome.LOST, NONE, policy))
                .isEqualTo(new RetryDecision(
                        PartitionState.RETURNED, Duration.ZERO, new RetryDecision.FailureCounts(0, 1)));
        assertThat(RetryDecision.of(Outcome.LOST, twiceLost, policy).state()).isEqualTo(PartitionState.FAILED);
        assertThat(RetryDecision.of(Outcome.LOST, twiceLost.afterProgress(), policy)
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
                        .map(failures -> RetryDecision.of(
                                        Outcome.FAILED, new RetryDecision.FailureCounts(failures, 0), policy)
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
