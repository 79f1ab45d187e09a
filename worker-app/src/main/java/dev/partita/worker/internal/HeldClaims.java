package dev.partita.worker.internal;

import dev.partita.internal.model.AttemptKey;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks which claims this worker holds, from just before a claim is made until the end of its attempt is recorded. */
final class HeldClaims {

    private final Map<UUID, Integer> unrecorded = new ConcurrentHashMap<>();

    void hold(UUID token, int claims) {
        unrecorded.merge(token, claims, Integer::sum);
    }

    boolean any() {
        return !unrecorded.isEmpty();
    }

    boolean holds(AttemptKey key) {
        return unrecorded.containsKey(key.token());
    }

    /** Releases one of the claims that were made with the token. */
    void release(UUID token) {
        unrecorded.computeIfPresent(token, (same, count) -> count == 1 ? null : count - 1);
    }
}
