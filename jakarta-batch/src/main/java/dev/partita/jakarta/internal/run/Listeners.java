package dev.partita.jakarta.internal.run;

import static java.util.Objects.requireNonNull;

import jakarta.batch.api.chunk.listener.ChunkListener;
import jakarta.batch.api.chunk.listener.ItemProcessListener;
import jakarta.batch.api.chunk.listener.ItemReadListener;
import jakarta.batch.api.chunk.listener.ItemWriteListener;
import jakarta.batch.api.chunk.listener.RetryProcessListener;
import jakarta.batch.api.chunk.listener.RetryReadListener;
import jakarta.batch.api.chunk.listener.RetryWriteListener;
import jakarta.batch.api.chunk.listener.SkipProcessListener;
import jakarta.batch.api.chunk.listener.SkipReadListener;
import jakarta.batch.api.chunk.listener.SkipWriteListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The chunk, item, skip and retry listeners of one execution of a step. */
final class Listeners {
    static final List<Class<?>> ROLES = List.of(
            ChunkListener.class,
            ItemReadListener.class,
            ItemProcessListener.class,
            ItemWriteListener.class,
            SkipReadListener.class,
            SkipProcessListener.class,
            SkipWriteListener.class,
            RetryReadListener.class,
            RetryProcessListener.class,
            RetryWriteListener.class);

    interface Notice<L> {
        void give(L listener) throws Exception;
    }

    private final Map<Class<?>, List<?>> byRole = new HashMap<>();

    Listeners(StepArtifacts artifacts) {
        ROLES.forEach(role -> byRole.put(role, artifacts.listeners(role)));
    }

    <L> void tell(Class<L> role, Notice<L> notice) throws Exception {
        for (Object listener : requireNonNull(byRole.get(role))) {
            notice.give(role.cast(listener));
        }
    }

    /** Tells of a failure. If a listener throws, that failure is thrown, and is neither skipped nor retried. */
    <L> void report(Exception failure, Class<L> role, Notice<L> notice) throws Exception {
        try {
            tell(role, notice);
        } catch (Exception e) {
            if (!e.equals(failure)) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }
}
