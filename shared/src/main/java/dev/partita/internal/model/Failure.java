package dev.partita.internal.model;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.step.FatalStepExecutionException;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.transaction.TransactionSystemException;

/**
 * What went wrong, in a form that PostgreSQL stores and an operator reads.
 *
 * @param summary the root cause, followed by what wrapped it
 */
public record Failure(String summary, @Nullable String stackTrace) {

    /** The length of Spring Batch's columns for an exit code and an exit message. */
    public static final int MAX_EXIT_TEXT = 2_500;

    private static final int MAX_MESSAGE = 1_500;
    private static final int MAX_WRAPPER_MESSAGE = 300;
    private static final int MAX_TRACE = 32_000;
    private static final int MAX_CAUSES = 50;

    public static Failure of(String summary) {
        return new Failure(storable(summary, 2 * MAX_MESSAGE), null);
    }

    public static Failure of(Throwable thrown) {
        List<Throwable> chain = causes(thrown);
        Throwable root = chain.get(chain.size() - 1);
        StringBuilder summary = new StringBuilder(storable(headline(root), MAX_MESSAGE));
        for (int i = chain.size() - 2; i >= 0 && summary.length() < 2 * MAX_MESSAGE; i--) {
            String message = chain.get(i).getMessage();
            boolean addsNothing = message == null
                    || chain.get(i) instanceof FatalStepExecutionException
                    || message.equals(chain.get(i + 1).toString());
            if (!addsNothing) {
                summary.append(" <- ").append(storable(String.valueOf(message), MAX_WRAPPER_MESSAGE));
            }
        }
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return new Failure(summary.toString(), storable(trace.toString(), MAX_TRACE));
    }

    public static boolean hasSqlState(Throwable thrown, String state) {
        return causes(thrown).stream()
                .anyMatch(cause -> cause instanceof SQLException sql && state.equals(sql.getSQLState()));
    }

    /** Cuts text to a length without splitting a character, and replaces NUL, which PostgreSQL refuses. */
    public static String storable(String text, int maxLength) {
        String whole = text.replace('\0', '\uFFFD');
        if (whole.length() <= maxLength) {
            return whole;
        }
        int end = maxLength - 3;
        return whole.substring(0, Character.isHighSurrogate(whole.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    private static String headline(Throwable root) {
        boolean selfExplanatory = (root.getClass() == JobExecutionException.class
                        || root.getClass().getName().startsWith("dev.partita."))
                && root.getMessage() != null;
        return selfExplanatory ? String.valueOf(root.getMessage()) : root.toString();
    }

    /**
     * Returns the exception and its causes, the root last. A failed rollback is followed by the exception that led to
     * it, which says why the connection broke.
     */
    public static List<Throwable> causes(Throwable thrown) {
        List<Throwable> causes = new ArrayList<>();
        Throwable beforeRollback = null;
        for (Throwable cause = thrown; cause != null && causes.size() < MAX_CAUSES; ) {
            causes.add(cause);
            if (cause instanceof TransactionSystemException rollback && rollback.getApplicationException() != null) {
                beforeRollback = rollback.getApplicationException();
            }
            cause = causeOf(cause);
            if (cause == null) {
                cause = beforeRollback;
                beforeRollback = null;
            }
        }
        return causes;
    }

    /**
     * Returns the cause. Spring Batch reports streams that fail to close as suppressed exceptions, so those count too.
     */
    private static @Nullable Throwable causeOf(Throwable thrown) {
        boolean collected =
                thrown instanceof ItemStreamException && thrown.getCause() == null && thrown.getSuppressed().length > 0;
        return collected ? thrown.getSuppressed()[0] : thrown.getCause();
    }
}
