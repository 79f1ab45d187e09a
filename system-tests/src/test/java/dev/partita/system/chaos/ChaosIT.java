package dev.partita.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.support.Services;
import dev.partita.system.support.UnpackedJars;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** A short chaos drill. The long one is {@code system-tests/run chaos}. */
class ChaosIT {

    @Test
    void everyRunEndsExactWhateverBreaks() throws IOException {
        ChaosDrill drill = CommandLine.populateCommand(new ChaosDrill(), "--faults=8", "--seed=7", "--lease=3");

        Report report = drill.run(Services.database(), Services.newDatabase(), Services.broker(), UnpackedJars.get());

        assertThat(report.faults()).isGreaterThanOrEqualTo(8);
        assertThat(report.isClean()).as("%s", report).isTrue();
    }
}
