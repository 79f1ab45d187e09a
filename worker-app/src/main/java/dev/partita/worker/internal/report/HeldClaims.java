package dev.partita.worker.internal.report;

import dev.partita.internal.model.AttemptKey;
import dev.partita.internal.model.Claim;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Tracks which claims this worker holds, from just before a claim is made until the end of its attempt is recorded. */
public final class HeldClaims {

    private final Map<UUID, Integer> unrecorded = new ConcurrentHashMap<>();

    /**
     * Makes a claim with a new token. If that throws, the claim may still have committed. The token is then forgotten,
     * and the reconciler ends its attempts as lost.
     */
    public List<Claim> make(Function<UUID, List<Claim>> claim) {
        UUID token = UUID.randomUUID();
        unrecorded.put(token, 1);
        try {
            List<Claim> claimed = claim.apply(token);
            unrecorded.merge(token, claimed.size(), Integer::sum);
            return claimed;
        } finally {
            release(token);
        }
    }

    public boolean any() {
        return !unrecorded.isEmpty();
    }

    public boolean holds(AttemptKey key) {
        return unrecorded.containsKey(key.token());
    }

    void recorded(AttemptKey key) {
        release(key.token());
    }

    private void release(UUID token) {
        unrecorded.computeIfPresent(token, (same, count) -> count == 1 ? null : count - 1);
    }
}
