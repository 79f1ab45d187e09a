package dev.partita.worker.internal.observe;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.partita.internal.ledger.partition.Ending;
import dev.partita.worker.internal.attempt.Attempt;
import dev.partita.worker.internal.attempt.AttemptObserver;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies what the thread of an attempt logs into the buffer, masked as in the application's own log. */
final class LogAppender extends UnsynchronizedAppenderBase<ILoggingEvent> implements AttemptObserver {

    @SuppressWarnings("ThreadLocalUsage") // Two workers in one JVM must not see each other's attempts.
    private final ThreadLocal<LogBuffer.@Nullable AttemptLog> current = new ThreadLocal<>();

    private final LogBuffer buffer;

    LogAppender(LogBuffer buffer) {
        this.buffer = buffer;
    }

    @Override
    public Ending observe(Attempt attempt, Supplier<Ending> work) {
        LogBuffer.AttemptLog log = new LogBuffer.AttemptLog(attempt.claim().key(), attempt.linesLogged());
        current.set(log);
        try {
            return work.get();
        } finally {
            current.set(null);
            attempt.noteLinesLogged(log.numbered());
        }
    }

    @Override
    protected void append(ILoggingEvent event) {
        LogBuffer.AttemptLog log = current.get();
        if (log == null) {
            return;
        }
        String message = String.valueOf(event.getFormattedMessage());
        if (isRoutine(event, message)) {
            return;
        }
        LogMasking masking = new LogMasking(event, (LoggerContext) getContext());
        if (!masking.isWithheld()) {
            IThrowableProxy thrown = event.getThrowableProxy();
            buffer.add(
                    log,
                    event.getInstant(),
                    event.getLevel().toString(),
                    event.getLoggerName(),
                    masking.message() + (thrown == null ? "" : "\n" + masking.stackTrace(describe(thrown))));
        }
    }

    /**
     * Attaches this appender unless it is attached. Call it regularly: Logback drops all appenders when it is
     * reconfigured.
     */
    void attach() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
            var root = logback.getLogger(Logger.ROOT_LOGGER_NAME);
            if (!root.isAttached(this)) {
                setContext(logback);
                setName("partita");
                start();
                root.addAppender(this);
            }
        }
    }

    void detach() {
        if (LoggerFactory.getILoggerFactory() instanceof LoggerContext logback) {
            logback.getLogger(Logger.ROOT_LOGGER_NAME).detachAppender(this);
        }
    }

    /** Spring Batch logs these two for every step. Storing them would cost more than a short partition does. */
    private static boolean isRoutine(ILoggingEvent event, String message) {
        return event.getLevel().toInt() == Level.INFO_INT
                && (message.startsWith("Executing step: [") || message.startsWith("Step: ["))
                && event.getLoggerName().startsWith("org.springframework.batch.");
    }

    /**
     * Puts the root cause before the stack trace, because a long trace is cut off at the end, where the root cause is.
     */
    private static String describe(IThrowableProxy thrown) {
        IThrowableProxy root = thrown;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String trace = ThrowableProxyUtil.asString(thrown).stripTrailing();
        return thrown.getCause() == null
                ? trace
                : "Root cause: " + root.getClassName() + ": " + root.getMessage() + "\n" + trace;
    }
}
