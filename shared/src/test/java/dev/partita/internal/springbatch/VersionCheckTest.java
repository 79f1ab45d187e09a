package dev.partita.internal.springbatch;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionCheckTest {

    @ParameterizedTest
    @CsvSource({"4.0.10,6.0.6", "4.1.3,6.0.6", "4.1.9,6.0.10", "4.2.0,6.1.0", "4.2.1-SNAPSHOT,6.1.1", "4.2.0,N/A"})
    void theseVersionsStart(String boot, String batch) {
        assertThatCode(() -> VersionCheck.check(boot, batch, List::of)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "3.5.9,5.2.4",
        "4.0.1,6.0.1",
        "4.1.0,6.0.5",
        "4.3.0,6.1.0",
        "4.10.0,6.1.0",
        "4.2.0,6.2.0",
        "4.2.0,6.10.0"
    })
    void othersAreToldWhichVersionsWork(String boot, String batch) {
        assertThatThrownBy(() -> VersionCheck.check(boot, batch, List::of))
                .hasMessage(
                        "Partita works with Spring Boot 4.0, 4.1 or 4.2 and Spring Batch 6.0.6 to 6.1.x, but this application has Spring Boot %s with Spring Batch %s.",
                        boot, batch);
    }

    @Test
    void aPatchThatRenamesAFieldIsRefused() {
        assertThatThrownBy(() -> VersionCheck.check("4.2.9", "6.1.9", () -> List.of("JobStep.job")))
                .hasMessageEndingWith("Spring Batch 6.1.9, which lacks JobStep.job.");
    }
}
