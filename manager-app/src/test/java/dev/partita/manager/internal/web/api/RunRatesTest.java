package dev.partita.manager.internal.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.manager.internal.view.RunView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.BatchStatus;

class RunRatesTest {

    private static final Instant START = Instant.EPOCH;

    private final RunRates rates = new RunRates();

    @Test
    void aFirstLookGivesTheAverageAndLaterOnesTheRecentRate() {
        assertThat(rates.of(run(100, false), START.plusSeconds(100))).isEqualTo(new RunRates.Pace(1, 900L));
        assertThat(rates.of(run(200, false), START.plusSeconds(110))).isEqualTo(new RunRates.Pace(10, 80L));
    }

    @Test
    void readingsOlderThanAMinuteAreForgotten() {
        rates.of(run(0, false), START);
        rates.of(run(500, false), START.plusSeconds(50));
        assertThat(rates.of(run(600, false), START.plusSeconds(100))).isEqualTo(new RunRates.Pace(2, 200L));
    }

    @Test
    void aPausedRunHasNoTimeRemaining() {
        assertThat(rates.of(run(100, true), START.plusSeconds(100))).isEqualTo(new RunRates.Pace(0, null));
    }

    private static RunView run(long completed, boolean paused) {
        var partitions = new RunView.Partitions(1_000, 1_000 - completed, 0, completed, 0, 0);
        return new RunView(
                1,
                "job",
                BatchStatus.STARTED,
                partitions,
                Map.of(),
                null,
                paused ? "an operator" : null,
                paused,
                null,
                START,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                0,
                List.of(),
                null,
                null,
                false,
                List.of(),
                0,
                null,
                List.of(),
                List.of(),
                null,
                null);
    }
}
