package dev.partita.manager.internal.web.api;

import dev.partita.manager.internal.launch.Refusal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** @param next the cursor of the following page, or null on the last */
public record Page<T>(List<T> items, @Nullable String next) {

    private static final int MAX_LIMIT = 1_000;

    static <T> Page<T> whole(List<T> items) {
        return new Page<>(items, null);
    }

    /**
     * A client that asks for more than a page holds gets a full page, and a cursor.
     *
     * @param query is asked for one item more than the page holds, which tells whether another page follows
     */
    public static <T> Page<T> read(int limit, IntFunction<List<T>> query, ToLongFunction<T> cursorAfter) {
        if (limit < 1) {
            throw Refusal.invalid("limit is %d, but must be 1 or more".formatted(limit));
        }
        int size = Math.min(limit, MAX_LIMIT);
        List<T> found = query.apply(size + 1);
        return found.size() > size
                ? new Page<>(found.subList(0, size), Long.toString(cursorAfter.applyAsLong(found.get(size - 1))))
                : whole(found);
    }
}
