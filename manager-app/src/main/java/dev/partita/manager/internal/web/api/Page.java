package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.launch.Refusal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** @param next the cursor of the following page, or null on the last */
public record Page<T>(List<T> items, @Nullable String next) {

    private static final int MAX_LIMIT = 1_000;

    /** Makes a page from a query that asked for one item more than the limit. */
    static <T> Page<T> of(List<T> found, int limit, Function<T, String> cursorAfter) {
        return found.size() > limit
                ? new Page<>(found.subList(0, limit), cursorAfter.apply(found.get(limit - 1)))
                : new Page<>(found, null);
    }

    /** A client that asks for more than a page holds gets a full page, and a cursor. */
    static int limit(int asked) {
        if (asked < 1) {
            throw Refusal.invalid("limit is %d, but must be 1 or more".formatted(asked));
        }
        return Math.min(asked, MAX_LIMIT);
    }
}
