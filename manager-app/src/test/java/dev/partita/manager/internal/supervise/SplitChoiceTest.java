package dev.partita.manager.internal.supervise;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SplitChoiceTest {

    @Test
    void aLoneStragglerFillsTheIdleSlots() {
        assertThat(SplitChoice.of(Map.of(1L, 60.0), 15)).isEqualTo(Map.of(1L, 16));
    }

    @Test
    void noPartIsTooShortForItsCost() {
        assertThat(SplitChoice.of(Map.of(1L, 1.9), 15)).isEmpty();
        assertThat(SplitChoice.of(Map.of(1L, 2.4), 15)).isEqualTo(Map.of(1L, 4));
    }

    @Test
    void evenPartitionsAreNotSplitForOneIdleSlot() {
        assertThat(SplitChoice.of(Map.of(1L, 60.0, 2L, 58.0, 3L, 61.0), 1)).isEmpty();
    }

    @Test
    void thePartsNeverOutnumberTheSlots() {
        Random random = new Random(1);
        for (int round = 0; round < 1_000; round++) {
            Map<Long, Double> left = LongStream.range(0, random.nextInt(8))
                    .boxed()
                    .collect(Collectors.toMap(id -> id, id -> Math.pow(10, random.nextDouble(-1, 3))));
            int idle = random.nextInt(-3, 20);

            Collection<Integer> parts = SplitChoice.of(left, idle).values();

            assertThat(parts).allMatch(count -> count >= 2);
            assertThat(parts.stream().mapToInt(count -> count - 1).sum()).isLessThanOrEqualTo(Math.max(0, idle));
        }
    }
}
