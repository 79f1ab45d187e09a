package dev.partita.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionSystemException;

class FailureTest {

    @Test
    void aCommitThatIsCutOffIsAnOutageAlthoughOnlyItsFailedRollbackIsReported() {
        assertThat(Failure.isOutage(new TransactionSystemException(
                        "JDBC rollback failed", new SQLException("Connection is closed"))))
                .isTrue();
    }

    @Test
    void aCommitThatAConstraintRefusesIsTheWorksOwnFailure() {
        assertThat(Failure.isOutage(new TransactionSystemException(
                        "JDBC commit failed", new SQLException("duplicate key", "23505"))))
                .isFalse();
    }

    @Test
    void textIsNeverCutInsideACharacter() {
        assertThat(Failure.storable("a🎼🎼🎼🎼", 7)).isEqualTo("a🎼...");
    }
}
