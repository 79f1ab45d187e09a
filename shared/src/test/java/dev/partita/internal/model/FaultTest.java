package dev.partita.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultTest {

    private static final Fault.Evidence ALL_WELL = new Fault.Evidence("repository", false, () -> false);
    private static final Fault.Evidence INTERRUPTED = new Fault.Evidence("repository", false, () -> true);

    @ParameterizedTest
    @CsvSource(textBlock = """
            # State, in the job's statement, the same while the ledger was interrupted, in Partita's statement
            08001, JOB, PLATFORM, PLATFORM
            08006, JOB, PLATFORM, NODE
            57P01, JOB, PLATFORM, PLATFORM
            53300, JOB, PLATFORM, PLATFORM
            25006, JOB, PLATFORM, PLATFORM
            40001, JOB, JOB,      PLATFORM
            40P01, JOB, JOB,      PLATFORM
            55P03, JOB, JOB,      PLATFORM
            57014, JOB, JOB,      PLATFORM
            25P03, JOB, PLATFORM, JOB
            """)
    void aStateIsJudgedByWhoseStatementItHit(String state, Fault ofJob, Fault duringOutage, Fault ofPartita) {
        SQLException cause = new SQLException("It failed", state);

        assertThat(Fault.of(new IllegalStateException(cause), ALL_WELL)).isEqualTo(ofJob);
        assertThat(Fault.of(new IllegalStateException(cause), INTERRUPTED)).isEqualTo(duringOutage);
        assertThat(Fault.of(new LedgerException(cause), ALL_WELL)).isEqualTo(ofPartita);
        assertThat(Fault.isTemporary(cause)).isTrue();
    }

    @Test
    void onlyTheRepositorysPoolIsPartOfThePlatform() {
        assertThat(Fault.of(poolTimeout("repository"), ALL_WELL)).isEqualTo(Fault.PLATFORM);
        assertThat(Fault.of(poolTimeout("source"), ALL_WELL)).isEqualTo(Fault.JOB);
    }

    @Test
    void anOrdinaryExceptionIsTheJobsUnlessItLeavesACommitInDoubt() {
        RuntimeException failure = new IllegalStateException("It failed");

        assertThat(Fault.of(failure, INTERRUPTED)).isEqualTo(Fault.JOB);
        assertThat(Fault.of(failure, new Fault.Evidence(null, true, () -> false)))
                .isEqualTo(Fault.NODE);
    }

    @Test
    void theWaitDoublesUpToFiveSeconds() {
        assertThat(IntStream.of(1, 2, 6, 7, 1_000)
                        .mapToObj(number -> Fault.waitAfter(number).toMillis()))
                .containsExactly(100L, 200L, 3_200L, 5_000L, 5_000L);
    }

    private static SQLException poolTimeout(String pool) {
        return new SQLTransientConnectionException(pool + " - Connection is not available, request timed out");
    }
}
