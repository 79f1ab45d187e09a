package dev.partita.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.partita.system.chaos.ChaosDrill;
import dev.partita.system.chaos.Report;
import dev.partita.system.support.Services;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A short chaos drill. The long one is {@code system-tests/run chaos}. */
class ChaosIT {

    @Test
    void everyRunEndsExactWhateverBreaks() throws IOException {
        Services.requireRabbitMq("the chaos drill");
        Report report = ChaosDrill.run(
                Services.database(), Services.newDatabase(), Services.broker(), 8, 7, Duration.ofSeconds(3));
        assertThat(report.isClean()).as("%s", report).isTrue();
    }
}
