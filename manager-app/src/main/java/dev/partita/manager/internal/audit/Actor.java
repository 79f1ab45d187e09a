package dev.partita.manager.internal.audit;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking for a change on this thread.
 *
 * @param hasEntry whether the audit record already has the request, with its run
 */
public record Actor(String name, boolean hasEntry) {

    private static final ThreadLocal<@Nullable Actor> CURRENT = new ThreadLocal<>();

    /** All other ways to start a run name their actor. */
    private static final Actor JOB_OPERATOR = new Actor("JobOperator", false);

    public static Actor current() {
        return requireNonNullElse(CURRENT.get(), JOB_OPERATOR);
    }

    public <T> T does(Supplier<T> work) {
        Actor outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }
}
