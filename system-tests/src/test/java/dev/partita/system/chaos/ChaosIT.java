package dev.partita.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** A short chaos drill. The long one is {@code system-tests/run chaos}. */
class ChaosIT {

    @Test
    void everyRunEndsExactWhateverBreaks() throws Exception {
        // This seed's faults include a silent primary, a read-only spell, a lock and dropped packets.
        ChaosDrill drill =
                CommandLine.populateCommand(new ChaosDrill(), "--faults=8", "--seed=101", "--lease=3", "--brokers=1");

        Report report = drill.run();

        assertThat(report.faults()).isGreaterThanOrEqualTo(8);
        assertThat(report.generatedJobs()).isPositive();
        assertThat(report.isClean()).as("%s", report).isTrue();
    }
}
