package dev.partita.cli;

import static dev.partita.cli.SampleLender.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Account 1 earns 2.75% of 36,500, and account 2 earns 3% of it. Friday counts three times. */
class CloseAuditTest {
    @TempDir
    Path folder;

    CloseAudit audit;

    @BeforeEach
    void closeFiveDays() throws IOException {
        for (LocalDate day : DAYS) {
            String advances = day.equals(DAYS.get(0)) ? "1,36500.00\n2,36500.00\n" : "";
            Files.writeString(folder.resolve("advances-" + day + ".csv"), "account,amount\n" + advances + "TRAILER\n");
            Files.writeString(folder.resolve("repayments-" + day + ".csv"), "account,amount\nTRAILER\n");
            extract(
                    day,
                    day.equals(DAYS.get(2)) ? "1,8.25\n2,9.00\nTRAILER,2,17.25" : "1,2.75\n2,3.00\nTRAILER,2,5.75");
        }
        var nowhere = new PrintWriter(Writer.nullWriter());
        audit = new CloseAudit(new SampleLender(folder), folder, new Terminal(nowhere, nowhere, false));
    }

    @Test
    void findsWrongLinesUnderARightTotal() throws IOException {
        assertThat(audit.extractsAreRight()).isTrue();

        extract(DAYS.get(1), "1,2.76\n2,2.99\nTRAILER,2,5.75");

        assertThat(audit.extractsAreRight()).isFalse();
    }

    @Test
    void findsABillThatIsDoubled() throws IOException {
        assertThat(audit.billsAreRight(List.of("2,21.00", "1,19.25"))).isTrue();
        assertThat(audit.billsAreRight(List.of("2,21.00", "1,19.25", "1,19.25")))
                .isFalse();
    }

    private void extract(LocalDate day, String lines) throws IOException {
        Files.writeString(folder.resolve("ledger-" + day + ".csv"), "HEADER," + day + "\n" + lines + "\n");
    }
}
