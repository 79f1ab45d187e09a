package dev.partita.internal.springbatch.version;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

final class UnsupportedVersionException extends IllegalStateException {

    UnsupportedVersionException(String found) {
        super(
                "Partita works with Spring Boot 4.0, 4.1 or 4.2 and Spring Batch 6.0.6 to 6.1.x, but this application has "
                        + found + ".");
    }

    /** Has Spring Boot print the message without a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<UnsupportedVersionException> {

        @Override
        protected FailureAnalysis analyze(Throwable failure, UnsupportedVersionException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
