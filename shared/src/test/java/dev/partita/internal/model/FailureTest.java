package dev.partita.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionSystemException;

class FailureTest {

    @Test
    void theSummaryOfAFailedRollbackBeginsWithWhatBrokeTheConnection() {
        var rollback = new TransactionSystemException("JDBC rollback failed", new SQLException("Connection is closed"));
        rollback.initApplicationException(
                new IllegalStateException("Writing failed", new SQLException("idle too long")));

        assertThat(Failure.of(rollback).summary()).startsWith("java.sql.SQLException: idle too long <- Writing failed");
    }

    @Test
    void textIsNeverCutInsideACharacter() {
        assertThat(Failure.storable("a🎼🎼🎼🎼", 7)).isEqualTo("a🎼...");
    }
}
